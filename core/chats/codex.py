"""Codex's rollouts. The format is internal; tests/chats.py has the rows that the program writes.

The person is known by events alone, since AGENTS.md and skills also come as messages in the user's role.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from memdesk.core.chats import shell
from memdesk.core.chats.events import (
    Event,
    Failed,
    Opened,
    Replied,
    Row,
    RowReader,
    Said,
    Start,
    Wrote,
    joined_text,
    objects,
    text_at,
)
from memdesk.core.patterns import compile_late

_BOOKKEEPING = compile_late(
    r"session_meta|turn_context|world_state|compacted|token_usage_record|inter_agent_.*"
)
_AFTER_THE_EDITORS_CONTEXT = "## My request for Codex:"
_SKILL = compile_late(r"<skill>\s*<name>[^<]*</name>\s*<path>([^<]+)</path>")


def _start(row: Row) -> Start | None:
    if row.get("type") != "session_meta" or not isinstance(meta := row.get("payload"), dict):
        return None
    source = meta.get("source")
    subagent = meta.get("thread_source") == "subagent" or (isinstance(source, dict) and "subagent" in source)
    parent = text_at(meta, "parent_thread_id") or text_at(meta, "forked_from_id")
    parent = parent or text_at(source, "subagent", "thread_spawn", "parent_thread_id")
    time = text_at(meta, "timestamp") or text_at(row, "timestamp")
    return Start(
        text_at(meta, "id") or text_at(meta, "session_id"), text_at(meta, "cwd"), time, parent, subagent
    )


def _events(row: Row) -> Iterable[Event] | None:
    kind, payload = text_at(row, "type"), row.get("payload")
    if kind == "event_msg" and isinstance(payload, dict):
        return _event(payload, text_at(row, "timestamp"))
    if kind == "response_item" and isinstance(payload, dict):
        return _exchange(payload, text_at(row, "timestamp"))
    return () if _BOOKKEEPING.fullmatch(kind) else None


def _event(payload: Row, time: str) -> Iterator[Event]:
    """Earlier versions of the program write `user_message` and `agent_message`."""
    item = payload.get("item") if payload.get("type") == "item_completed" else payload
    if not isinstance(item, dict):
        return
    kind, id = item.get("type"), text_at(item, "id")
    if kind in ("UserMessage", "user_message"):
        text = text_at(item, "message") or joined_text(item.get("content"))
        if words := text.rpartition(_AFTER_THE_EDITORS_CONTEXT)[2].strip():
            yield Said(id, time, words)
    elif kind in ("AgentMessage", "agent_message"):
        yield Replied(text_at(item, "message") or joined_text(item.get("content")))
    elif item.get("status") == "declined" or (kind == "FileChange" and item.get("status") == "failed"):
        yield Failed(id)
    elif kind == "CommandExecution":
        folder = unquote(text_at(item, "cwd").removeprefix("file://"))
        yield from shell.touched(_script(item.get("command")), folder, time, id)
    elif kind == "FileChange" and isinstance(changes := item.get("changes"), dict):
        for path, change in changes.items():
            diff = text_at(change, "unified_diff")
            yield (
                shell.from_diff(path, diff, id) if diff else Wrote(path, text_at(change, "content"), call=id)
            )


def _exchange(item: Row, time: str) -> Iterator[Event]:
    """What was sent to the model and came back. Earlier versions show commands only here."""
    kind, call = item.get("type"), text_at(item, "call_id")
    if kind == "message" and item.get("role") == "user":
        skills = (_SKILL.match(text_at(part, "text")) for part in objects(item.get("content")))
        yield from (Opened(skill[1], time) for skill in skills if skill)
    elif kind == "custom_tool_call" and item.get("name") == "apply_patch":
        yield from shell.touched(text_at(item, "input"), "", time, call)
    elif kind == "function_call" and ".md" in (arguments := text_at(item, "arguments")):
        with suppress(ValueError):
            if isinstance(given := json.loads(arguments), dict):
                command = _script(given.get("cmd") or given.get("command"))
                yield from shell.touched(command, text_at(given, "workdir"), time, call)


def _script(command: object) -> str:
    """A command is a text, or a list such as ["bash", "-lc", SCRIPT]."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = list(map(str, command))
    return words[-1] if len(words) > 2 and words[-2] in ("-c", "-lc", "-Command") else " ".join(words)


READER = RowReader(_start, _events)
