"""Transcripts in the shapes that Claude Code, Codex and Gemini CLI write, and SpecStory's Markdown.

tests/benchmarks/real_chats.py holds the readers against the programs themselves.
"""

import json
from itertools import count
from pathlib import Path

from memdesk.store.files.claude import slug_folder


class Chat:
    """Each call appends rows to the file, as the program does."""

    def __init__(self, root, id="s1", day="2026-08-25"):
        self.root, self.id, self.day, self._rows = root, id, day, count()
        self.path = self._path()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._begin()

    def _begin(self):
        pass

    def raw(self, text):
        with self.path.open("ab") as file:
            file.write(text.encode())
        return self

    def _next(self):
        number = next(self._rows)
        return f"{self.id}-{number}", f"{self.day}T09:{number // 60 % 60:02}:{number % 60:02}.250Z"


class Claude(Chat):
    def _path(self):
        self.last = None
        return slug_folder(self.root).parent / f"{self.id}.jsonl"

    def _begin(self):
        self.raw(json.dumps({"type": "queue-operation", "content": "queued", "sessionId": self.id}) + "\n")

    def row(self, type, content=None, **more):
        id, time = self._next()
        row = {"parentUuid": self.last, "isSidechain": False, "type": type, "uuid": id, "timestamp": time}
        row |= {"message": {"role": type, "content": content}} if content is not None else {}
        self.last = id
        return self.raw(json.dumps(row | {"cwd": str(self.root), "sessionId": self.id} | more) + "\n")

    def say(self, text):
        return self.row("user", text)

    def reply(self, text):
        return self.row("assistant", [{"type": "text", "text": text}])

    def tool(self, name, failed=False, **given):
        call = f"toolu_{self.last}"
        self.row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        result = {
            "type": "tool_result",
            "tool_use_id": call,
            "content": "a tool's output",
            "is_error": failed,
        }
        return self.row("user", [result])

    def open(self, name):
        return self.tool("Read", file_path=str(self.root / name))

    def shell(self, command):
        return self.tool("Bash", command=command)

    def write(self, name, text):
        return self.tool("Write", file_path=str(self.root / name), content=text)

    def inject(self, text):
        self.row("user", [{"type": "text", "text": text}], isMeta=True)
        self.row("user", text, isCompactSummary=True).row("user", text, isSidechain=True)
        self.row("user", text, origin={"kind": "task-notification"})
        self.say(f"<local-command-stdout>{text}</local-command-stdout>").say("[Request interrupted by user]")
        self.say(f"<system-reminder>{text}</system-reminder>").say(f"<bash-stdout>{text}</bash-stdout>")
        return self.row("api-request-blob", text)

    def subagent(self, order):
        helper = Claude(self.root, f"{self.id}/subagents/agent-a1", self.day)
        helper.id = self.id
        return helper.row("user", order, isSidechain=True, agentId="a1")


class Codex(Chat):
    def __init__(self, root, id="s1", day="2026-08-25", **meta):
        self._meta = meta
        super().__init__(root, id, day)

    def _path(self):
        return (
            Path.home()
            / ".codex/sessions"
            / self.day.replace("-", "/")
            / f"rollout-{self.day}-{self.id}.jsonl"
        )

    def _begin(self):
        meta = {"id": self.id, "timestamp": self._next()[1], "cwd": str(self.root), "source": "cli"}
        self.row("session_meta", meta | self._meta)

    def row(self, type, payload):
        return self.raw(json.dumps({"timestamp": self._next()[1], "type": type, "payload": payload}) + "\n")

    def item(self, type, **item):
        return self.row(
            "event_msg", {"type": "item_completed", "item": {"type": type, "id": self._next()[0], **item}}
        )

    def say(self, text):
        return self.inject(text).item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text):
        return self.item("AgentMessage", content=[{"type": "Text", "text": text}])

    def open(self, name):
        return self.shell(f"sed -n '1,200p' '{name}'")

    def shell(self, command):
        given = {"command": ["/bin/bash", "-lc", command], "cwd": self.root.as_uri(), "status": "completed"}
        return self.item("CommandExecution", **given, aggregated_output="a tool's output")

    def write(self, name, text):
        return self.item("FileChange", changes={str(self.root / name): {"type": "add", "content": text}})

    def inject(self, text):
        return self.row(
            "response_item",
            {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]},
        )

    def subagent(self, order):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": self.id}}}
        return Codex(self.root, f"{self.id}-helper", self.day, source=source, thread_source="subagent").say(
            order
        )


class Gemini(Chat):
    def __init__(self, root, id="s1", day="2026-08-25", parent=None):
        self._parent = parent
        super().__init__(root, id, day)

    def _path(self):
        folder = Path.home() / ".gemini/tmp" / self.root.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".project_root").write_text(str(self.root))
        return (
            folder
            / "chats"
            / (f"{self._parent}/{self.id}.jsonl" if self._parent else f"session-{self.id}.jsonl")
        )

    def _begin(self):
        start = {
            "sessionId": self.id,
            "startTime": self._next()[1],
            "kind": "subagent" if self._parent else "main",
        }
        self.raw(json.dumps(start) + "\n")

    def row(self, type, content, **more):
        id, time = self._next()
        row = json.dumps({"id": id, "timestamp": time, "type": type, "content": content, **more})
        return self.raw(f"{row}\n{json.dumps({'$set': {'lastUpdated': time}})}\n")

    def say(self, text):
        return self.row("user", [{"text": text}])

    def reply(self, text):
        return self.row("gemini", text)

    def tool(self, name, status="success", **given):
        for state in ("scheduled", status):
            self.row("gemini", "", toolCalls=[{"name": name, "args": given, "status": state}])
        return self.row(
            "user", [{"functionResponse": {"name": name, "response": {"output": "a tool's output"}}}]
        )

    def open(self, name):
        return self.tool("read_file", file_path=name)

    def shell(self, command):
        return self.tool("run_shell_command", command=command)

    def write(self, name, text):
        return self.tool("write_file", file_path=name, content=text)

    def inject(self, text):
        self.say(f"<session_context>\n{text}\n</session_context>")
        return self.raw(
            json.dumps({"$patch": {"updates": [{"id": "x", "content": [{"text": text}]}]}}) + "\n"
        )

    def subagent(self, order):
        return Gemini(self.root, f"{self.id}-helper", self.day, self.id).say(order)


class SpecStory(Chat):
    def _path(self):
        return self.root / ".specstory/history" / f"{self.id}.md"

    def _begin(self):
        minute = sum(self.id.encode()) % 60
        self.raw(f"<!-- Generated by SpecStory -->\r\n\r\n# A chat ({self.day} 09:{minute:02}:00)\r\n\r\n")

    def turn(self, speaker, text):
        return self.raw(f"_**{speaker}**_\n\n{text}\n\n---\n\n".replace("\n", "\r\n"))

    def say(self, text):
        return self.turn("User", text)

    def reply(self, text):
        return self.turn("Assistant", text)

    def open(self, name):
        return self.reply(f"Read file: /Users/someone/{self.root.name}/{name}")

    def inject(self, text):
        self.turn("User - sidechain (2026-08-25 09:00Z)", text)
        return self.reply(f"That file has:\n\n```\n---\n\n_**User**_\n\n{text}\n\n---\n```")


PROGRAMS = Claude, Codex, Gemini


def lesson(content, *sightings, type="correction", **more):
    """Each sighting is a session and a quote."""
    seen = [{"session": session, "quote": quote} for session, quote in sightings]
    return {"content": content, "type": type, "sightings": seen, **more}
