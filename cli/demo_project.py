"""The demo's project: code, memory, a git history and some chats, dated relative to today."""

import json
import os
import subprocess
import tomllib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

from memdesk.core.errors import Refused
from memdesk.core.moment import today
from memdesk.core.patterns import compile_late
from memdesk.store.files.claude import slug_folder
from memdesk.store.workspace import Workspace

_DAYS_AGO = compile_late(r"\{-(\d+)\}")


def _script(now: datetime) -> dict[str, Any]:
    text = (files("memdesk.cli") / "demo.toml").read_text(encoding="utf-8")
    return tomllib.loads(_DAYS_AGO.sub(lambda found: str(today(now) - timedelta(int(found[1]))), text))


def _at(day: str, minute: int = 0) -> datetime:
    return datetime.combine(date.fromisoformat(day), time(10, minute), UTC)


def write_project(folder: Path, now: datetime) -> None:
    """No setting, template or hook of the person's applies to this repository."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    history = b"".join(_commits(_script(now)["commits"]))
    steps = ("init --template= --initial-branch=main", b""), ("fast-import", history), ("reset --hard", b"")
    try:
        for words, given in steps:
            command = ["git", "-C", str(folder), *words.split(), "--quiet"]
            subprocess.run(command, input=given, env=environment, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Refused(f"the demo is a git repository, and git could not make it: {error}") from error


def _commits(commits: list[dict[str, Any]]) -> Iterator[bytes]:
    """In the format of git-fast-import(1)."""
    tree: dict[str, str] = {}

    def data(text: str) -> bytes:
        return b"data %d\n%s\n" % (len(text.encode()), text.encode())

    for commit in commits:
        tree |= commit.get("write", {})
        for path, old, new in commit.get("edit", ()):
            tree[path] = tree[path].replace(old, new)
        for old, new in commit.get("rename", ()):
            tree[new] = tree.pop(old)
        for path in commit.get("remove", ()):
            del tree[path]
        when = int(_at(commit["day"]).timestamp())
        yield b"commit refs/heads/main\ncommitter memdesk demo <demo@example.invalid> %d +0000\n" % when
        yield data(commit["message"]) + b"deleteall\n"
        yield from (f"M 644 inline {path}\n".encode() + data(text) for path, text in tree.items())


def seed_store(ws: Workspace) -> None:
    """Writes the chats into Claude Code's folder, which must be a scratch one, and plays an audit."""
    script, root = _script(ws.now()), ws.root.folder
    (chats := slug_folder(root).parent).mkdir(parents=True, exist_ok=True)
    for number, chat in enumerate(script["chats"]):
        rows = _transcript(f"demo-{number}", chat, root)
        (chats / f"demo-{number}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    ws.scanner.scan()
    for kind, answer in script["answers"].items():
        for packet in ws.audit.packets(kind=kind):
            ws.audit.answer(packet.id, json.dumps(answer))
            ws.scanner.scan()


def _transcript(session: str, chat: dict[str, Any], root: Path) -> Iterator[dict[str, object]]:
    first, second = chat["typed"]
    note = {"file_path": str(root / ".claude/memory" / chat["opened"])}
    opening = [{"type": "tool_use", "id": f"{session}-read", "name": "Read", "input": note}]
    for minute, (role, content) in enumerate((("user", first), ("assistant", opening), ("user", second))):
        yield {
            "type": role,
            "sessionId": session,
            "uuid": f"{session}-{minute}",
            "cwd": str(root),
            "timestamp": f"{_at(chat['day'], minute):%Y-%m-%dT%H:%M:%S}Z",
            "message": {"role": role, "content": content},
        }
