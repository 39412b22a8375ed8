"""Serving what a model asks to see of the code: a search, a file or a folder."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from memdesk.core.answers import text_field
from memdesk.core.audit.code import (
    Code,
    Line,
    folder_field,
    grep_pattern,
    is_within,
    lines_with,
    source_first,
    tidy_path,
)
from memdesk.core.errors import Refused
from memdesk.core.packets import Block, Json, named
from memdesk.core.text import counted

GREP, FILE, LIST = "grep", "file", "list"
_MOST_HITS, _HITS_WITH_CONTEXT, _LINES_AFTER = 25, 6, 4
_LONGEST_FILE, _LONGEST_LINE, _LONGEST_WORDS, _FILES_MASKED = 12_000, 220, 200, 40


class Request(NamedTuple):
    """`path` is the file, the folder to list or the place to search. Lines count from 1; 0 is the end."""

    how: str
    path: str
    words: str = ""
    first: int = 1
    last: int = 0


class Served(NamedTuple):
    block: Block
    paths: list[str]


def read_request(given: Json, code: Code) -> Request:
    """Raises Refused for what may not be sent."""
    if words := text_field(given, GREP):
        if not words.strip() or len(words) > _LONGEST_WORDS or "\n" in words:
            raise Refused(f"a grep is one line of at most {_LONGEST_WORDS} characters")
        return Request(GREP, _folder(folder_field(given), code), words)
    if path := tidy_path(text_field(given, FILE)):
        if reason := code.refusal(path):
            raise Refused(reason)
        return Request(FILE, path, "", *_line_range(given))
    if isinstance(given.get(LIST), str):
        return Request(LIST, _folder(tidy_path(text_field(given, LIST)), code))
    raise Refused('it has no "grep", "file" or "list"')


def _folder(path: str, code: Code) -> str:
    if not any(is_within(file, path) for file in code.files):
        raise Refused(code.refusal(path) if path else "the project has no tracked code")
    return path


def _line_range(given: Json) -> tuple[int, int]:
    """Models write a range in several ways."""
    written: Any = given.get("lines") or [given.get(key) for key in ("from", "start", "to", "end")]
    first, last, *_ = *map(int, re.findall(r"\d{1,8}", str(written))), 0, 0
    return max(first, 1), last if last >= first else 0


def serve(requests: Sequence[Request], code: Code, room: int) -> list[Served]:
    """Small results are given whole, and large ones share what is left."""
    holders = code.holding({request.words for request in requests if request.how == GREP})
    results = [_result(request, code, holders) for request in requests]
    shares = {}
    for done, number in enumerate(sorted(range(len(results)), key=lambda n: results[n].block.size)):
        shares[number] = min(results[number].block.size, room // (len(results) - done))
        room -= shares[number]
    return [_shortened(result, shares[number]) for number, result in enumerate(results)]


def _shortened(result: Served, size: int) -> Served:
    heading, text = result.block
    if result.block.size <= size:
        return result
    kept = text[: max(len(text) - (result.block.size - size) - 40, 0)].rpartition("\n")[0]
    ending = f"[cut after {counted(kept.count(chr(10)) + 1, 'line')} for lack of room]"
    return result._replace(block=Block(heading, f"{kept}\n{ending}"))


def _result(request: Request, code: Code, holders: Mapping[str, list[str]]) -> Served:
    if request.how == GREP:
        return _grep(request, code, holders[request.words])
    if request.how == LIST:
        below = (
            path[len(request.path) :].lstrip("/") for path in code.files if is_within(path, request.path)
        )
        entries = Counter("".join(path.partition("/")[:2]) for path in below)
        names = (f"{name} ({counted(n, 'file')})" if "/" in name else name for name, n in entries.items())
        return Served(Block(f"LIST {named(request.path)}: {len(entries):,} entries", "\n".join(names)), [])
    if reason := code.refusal(request.path):
        return Served(Block(f"CODE {named(request.path)}", f"[{reason}]"), [])
    return Served(_file(code, request.path, request.first, request.last), [request.path])


def _file(code: Code, path: str, first: int = 1, last: int = 0) -> Block:
    lines = code.masked(path).replace("\r\n", "\n").removesuffix("\n").split("\n")
    text = "\n".join(line[: 4 * _LONGEST_LINE] for line in lines[first - 1 : last or None])
    text = text if len(text) <= _LONGEST_FILE else text[:_LONGEST_FILE].rpartition("\n")[0]
    end = min(first + text.count("\n"), len(lines))
    return Block(f"CODE {named(path)}, lines {first}-{end} of {len(lines)}", text)


def _grep(request: Request, code: Code, holders: list[str]) -> Served:
    pattern = grep_pattern(request.words)
    paths = sorted((path for path in holders if is_within(path, request.path)), key=source_first)
    # The first files are searched as masked, so that a count cannot confirm a guess at a credential.
    texts = {path: code.masked(path) for path in paths[:_FILES_MASKED]}
    hits = {path: list(lines_with(pattern, path, texts.get(path) or code.text(path))) for path in paths}
    total, files = sum(map(len, hits.values())), sum(map(bool, hits.values()))
    in_turn = ((source_first(path)[0], nth, line) for path in texts for nth, line in enumerate(hits[path]))
    chosen = [line for *_, line in sorted(in_turn)[:_MOST_HITS]]
    chosen.sort(key=lambda line: (source_first(line.path), line.number))
    rows: dict[tuple[str, int], str] = {}
    for line in chosen:
        rows[line.path, line.number] = shown_line(line, pattern)
        if len(chosen) <= _HITS_WITH_CONTEXT:
            rows |= dict(_after(line, texts[line.path]))
    place = f" in {named(request.path)}" * bool(request.path)
    found = f"{counted(total, 'line')} in {counted(files, 'file')}" + f", {len(chosen)} shown" * (
        total > len(chosen)
    )
    return Served(
        Block(f"GREP {named(request.words)}{place}: {found}", "\n".join(rows.values())),
        [line.path for line in chosen],
    )


def shown_line(line: Line, pattern: re.Pattern[str], width: int = _LONGEST_LINE) -> str:
    text = line.text.strip()
    found = pattern.search(text)
    start = max(found.start() - width // 3, 0) if found and len(text) > width else 0
    return f"{line.path}:{line.number}: {text[start : start + width]}"


def _after(line: Line, text: str) -> Iterator[tuple[tuple[str, int], str]]:
    for number, words in enumerate(text.split("\n")[line.number :][:_LINES_AFTER], line.number + 1):
        if words.strip():
            yield (line.path, number), f"  {number}: {words.strip()[:_LONGEST_LINE]}"
