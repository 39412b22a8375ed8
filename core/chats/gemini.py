"""Gemini CLI's chats. The format is internal; tests/chats.py has the rows that the program writes.

A row is written again whenever it gains something. `$set` and `$patch` rows restate what stands above.
"""

import re
from collections.abc import Iterable, Iterator

from memdesk.core.chats import shell
from memdesk.core.chats.events import (
    Event,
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

_BOOKKEEPING = ("sessionId", "$set", "$patch", "$rewindTo")
_NOT_TYPED = (
    "<session_context>",
    "<loaded_context>",
    "<state_snapshot>",
    "System: ",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "I ran the following shell command:",
)
_ADDED = compile_late(
    r"<hook_context>.*?(?:</hook_context>|\Z)|--- Content from referenced files ---.*", re.S
)
_MENTIONED = compile_late(r"\s*Content from @(.+):\s*")
_DISCOVERED = compile_late(r"^--- Context from: (.+) ---$", re.M)
_SKILL = compile_late(r"loaded from `([^`]+)`")


def _start(row: Row) -> Start | None:
    session = text_at(row, "sessionId")
    return (
        Start(session, "", text_at(row, "startTime"), "", row.get("kind") == "subagent") if session else None
    )


def _events(row: Row) -> Iterable[Event] | None:
    kind = row.get("type")
    if kind == "user":
        return _user(row)
    if kind == "gemini":
        return _agent(row)
    is_known = kind in ("info", "warning", "error") or not row.keys().isdisjoint(_BOOKKEEPING)
    return () if is_known else None


def _user(row: Row) -> Iterator[Event]:
    """`displayContent` is what was typed, where a command or a mention was expanded for the model."""
    parts, time = objects(row.get("content")), text_at(row, "timestamp")
    if any("functionResponse" in part for part in parts):
        return
    words = _ADDED.sub("", joined_text(row.get("displayContent") or row.get("content"))).strip()
    if words and not words.startswith(_NOT_TYPED):
        yield Said(text_at(row, "id"), time, words)
        mentions = (_MENTIONED.fullmatch(text_at(part, "text")) for part in parts)
        yield from (Opened(mention[1], time) for mention in mentions if mention)


def _agent(row: Row) -> Iterator[Event]:
    if text := joined_text(row.get("content")):
        yield Replied(text)
    for call in objects(row.get("toolCalls")):
        if call.get("status", "success") == "success" and isinstance(given := call.get("args"), dict):
            yield from _tool(call, given, text_at(row, "timestamp"))


def _tool(call: Row, given: Row, time: str) -> Iterator[Event]:
    name, path = call.get("name"), text_at(given, "file_path") or text_at(given, "absolute_path")
    if name == "read_file":
        yield Opened(path, time)
    elif name in ("write_file", "replace"):
        yield Wrote(
            path, text_at(given, "content") or text_at(given, "new_string"), text_at(given, "old_string")
        )
    elif name == "run_shell_command":
        yield from shell.touched(text_at(given, "command"), text_at(given, "dir_path"), time, "")
    elif name == "activate_skill" and (folder := _SKILL.search(text_at(call, "resultDisplay"))):
        yield Opened(f"{folder[1]}/SKILL.md", time)
    for result in objects(call.get("result")):  # a subfolder's GEMINI.md comes with the first file from there
        output = text_at(result, "functionResponse", "response", "output")
        discovered = output.partition("--- Newly Discovered Project Context ---")[2]
        yield from (Opened(found, time) for found in _DISCOVERED.findall(discovered))


READER = RowReader(_start, _events)
