"""Claude Code's transcripts. The format is internal; tests/chats.py has the rows that the program writes."""

import re
from collections.abc import Iterable, Iterator

from memdesk.core.chats import shell
from memdesk.core.chats.events import (
    Event,
    Failed,
    Landmark,
    Opened,
    Replied,
    Row,
    RowReader,
    Said,
    Start,
    Step,
    Wrote,
    in_folder,
    joined_text,
    objects,
    text_at,
)
from memdesk.core.patterns import compile_late

_BOOKKEEPING = compile_late(
    r"api-request.*|queue-operation|last-prompt|tools-used|call-started|cost-state|atis-latch|summary"
    r"|file-history-.*|(?:permission-)?mode|(?:custom|ai)-title|agent-.*|pr-link|tag"
)
_ADDED = compile_late(
    r"<(system-reminder|local-command-\w+|ide_\w+|bash-\w+|task-notification|teammate-message|[\w-]+-hook)\b"
    r"[^<>]*+>.*?(?:</\1>|\Z)|^\[Request interrupted by user[^\]\n]*\]",
    re.S | re.M,
)
_COMMAND = compile_late(r"<command-(name|args)>(.*?)(?:</command-\1>|\Z)", re.S)
_SUMMARY = "This session is being continued from a previous conversation"
_SKILL = "Base directory for this skill: "


def typed(text: str) -> str:
    """Without what the program adds in the person's name. A slash command is as it was typed."""
    text = _ADDED.sub("", text).strip()
    if text.startswith("<command-"):
        return " ".join(words.strip() for _, words in _COMMAND.findall(text)).strip()
    return "" if text.startswith(_SUMMARY) else text


def _start(row: Row) -> Start | None:
    if row.get("type") not in ("user", "assistant"):
        return None
    session, subagent = text_at(row, "sessionId"), bool(row.get("isSidechain") and row.get("agentId"))
    return Start(session, text_at(row, "cwd"), text_at(row, "timestamp"), session * subagent, subagent)


def _events(row: Row) -> Iterable[Event] | None:
    kind = text_at(row, "type")
    if kind not in _BY_KIND:
        return () if _BOOKKEEPING.fullmatch(kind) else None
    # After a compaction the chain goes on under another name.
    step = Step(str(row.get("uuid")), str(row.get("parentUuid") or row.get("logicalParentUuid")))
    return step, *_BY_KIND[kind](row)


def _content(row: Row) -> object:
    return message.get("content") if isinstance(message := row.get("message"), dict) else None


def _user(row: Row) -> Iterator[Event]:
    """Tool results, summaries, skills and other agents' words also come in the user's role."""
    content = _content(row)
    if results := [block for block in objects(content) if block.get("type") == "tool_result"]:
        for result in results:
            # A command may read a note and fail later.
            if result.get("is_error") and not text_at(result, "content").startswith("Exit code"):
                yield Failed(text_at(result, "tool_use_id"))
        return
    text, time = joined_text(content), text_at(row, "timestamp")
    if row.get("isCompactSummary"):
        yield Landmark(text_at(row, "uuid") + time + text[:200])
    elif row.get("isMeta") and text.startswith(_SKILL):
        yield Opened(text[len(_SKILL) :].partition("\n")[0] + "/SKILL.md", time)
    elif _is_the_persons(row) and (words := typed(text)):
        yield Said(text_at(row, "uuid"), time, words)
        if text.lstrip().startswith("<command-"):
            yield Opened(f".claude/commands/{words.split()[0].lstrip('/').replace(':', '/')}.md", time)


def _is_the_persons(row: Row) -> bool:
    if row.get("isMeta") or row.get("isSidechain") or row.get("promptSource") == "system":
        return False
    return row.get("rowSource") != "harness" and text_at(row, "origin", "kind") in ("", "human")


def _assistant(row: Row) -> Iterator[Event]:
    content = _content(row)
    if not row.get("isSidechain") and (text := joined_text(content)):
        yield Replied(text)
    for block in objects(content):
        if block.get("type") == "tool_use" and isinstance(given := block.get("input"), dict):
            yield from _tool(row, text_at(block, "name"), given, text_at(block, "id"))


def _tool(row: Row, name: str, given: Row, call: str) -> Iterator[Event]:
    if name == "Bash":
        yield from shell.touched(
            text_at(given, "command"), text_at(row, "cwd"), text_at(row, "timestamp"), call
        )
    elif name == "Read":
        yield Opened(
            in_folder(text_at(row, "cwd"), text_at(given, "file_path")), text_at(row, "timestamp"), call
        )
    elif name in ("Write", "Edit", "MultiEdit"):
        path = in_folder(text_at(row, "cwd"), text_at(given, "file_path"))
        for edit in objects(given.get("edits")) or [given]:
            new = text_at(edit, "content") or text_at(edit, "new_string")
            yield Wrote(path, new, text_at(edit, "old_string"), call)


def _attachment(row: Row) -> Iterator[Event]:
    """A file that came along by a mention, a glob or recall, or what was typed while the agent worked."""
    if not isinstance(attached := row.get("attachment"), dict):
        return
    kind, time = attached.get("type"), text_at(row, "timestamp")
    if kind in ("file", "nested_memory"):
        yield Opened(text_at(attached, "filename") or text_at(attached, "path"), time)
    elif kind == "relevant_memories":
        yield from (Opened(text_at(note, "path"), time) for note in objects(attached.get("memories")))
    elif kind == "queued_command" and attached.get("commandMode", "prompt") == "prompt":
        words = typed(joined_text(attached.get("prompt")))
        if words and _is_the_persons(row) and _is_the_persons(attached):
            yield Said(text_at(row, "uuid"), time, words)


def _nothing(row: Row) -> Iterator[Event]:
    return iter(())


_BY_KIND = {
    "user": _user,
    "assistant": _assistant,
    "attachment": _attachment,
    "system": _nothing,
    "progress": _nothing,
}
READER = RowReader(_start, _events)
