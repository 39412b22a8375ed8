"""What a first packet tells of the code unasked: its tree, its manifests, and where cited things stand."""

import posixpath
import re
from collections.abc import Iterator

from memdesk.core.audit.code import Code, Line, lines_with, source_first, tidy_path, whole_word
from memdesk.core.audit.requests import Served, shown_line
from memdesk.core.grouping import grouped
from memdesk.core.packets import Block, named
from memdesk.core.patterns import compile_late
from memdesk.core.text import counted

_MANIFEST = compile_late(
    r"package\.json|pyproject\.toml|Cargo\.toml|go\.mod|Gemfile|composer\.json|pom\.xml|mix\.exs|pubspec\.yaml"
    r"|(?:build|settings)\.gradle(?:\.kts)?|libs\.versions\.toml|Package\.swift|deno\.json|.*\.csproj"
    r"|requirements\.txt|setup\.(?:py|cfg)|CMakeLists\.txt|Makefile|[Jj]ustfile|Taskfile\.ya?ml|Dockerfile"
    r"|\.nvmrc|\.tool-versions|\.(?:python|node|ruby)-version|rust-toolchain(?:\.toml)?|\.?mise\.toml"
)
_LARGEST_MANIFEST, _NAMES_IN_A_FOLDER, _FILES_TRIED = 3500, 40, 25
_REMARK = compile_late(r"\s*(?:#|//|$)")
_CODE_SPAN = compile_late(r"`([^`\n]{2,200}+)`")
_PATH = compile_late(
    r"(?<![\w/:.~$-])\.?\w[\w.-]*+(?:/[\w.\[\]-]++)++(?![*{<])|(?<![\w/.*-])[\w-]++\.[a-z]{1,5}\b(?![.(])"
)
_NAME = compile_late(
    r"(?<![\w/-])(?=\w*(?:[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]))[A-Za-z]\w{4,}+(?![/-])|(?<![\w-])--[a-z][\w-]++",
    re.A,
)
_DEFINES = (
    r"\b(?:def|fn|func|fun|function|class|classdef|struct|enum|interface|type|trait|const|val|let|var)\b"
)


def tree(code: Code, memory: str, room: int) -> Block:
    """One line for each folder. Without room for all, those that the memory names get their files."""
    folders = grouped(code.files, posixpath.dirname)

    def rank(folder: str) -> tuple[bool, bool, bool, int]:
        return bool(folder), source_first(f"{folder}/x")[0], folder not in memory, folder.count("/")

    rows: dict[str, str] = {}
    ranked = sorted(folders, key=rank)
    for folder in ranked:
        row = f"{folder or '.'}/ ({len(folders[folder])})"
        if len(rows) * 30 < room / 2 and len(row) < room:
            rows[folder], room = row, room - len(row) - 1
    for folder in rows:
        names = [posixpath.basename(path) for path in folders[folder]]
        added = " ".join(["", *names[:_NAMES_IN_A_FOLDER], *["…"] * (len(names) > _NAMES_IN_A_FOLDER)])
        if len(added) <= room:
            rows[folder], room = rows[folder] + added, room - len(added)
    left_out = f", {counted(len(folders) - len(rows), 'folder')} left out" * (len(rows) < len(folders))
    heading = f"TREE of {counted(len(code.files), 'file')}: each folder, its count and its files{left_out}"
    return Block(heading, "\n".join(rows[folder] for folder in sorted(rows)))


def manifests(code: Code, room: int) -> Iterator[Served]:
    found = (path for path in code.files if _MANIFEST.fullmatch(posixpath.basename(path)))
    for path in sorted(found, key=lambda path: (path.count("/"), source_first(path)))[:30]:
        lines = [line for line in code.masked(path).splitlines() if not _REMARK.match(line)]
        text = _fitting(lines, _LARGEST_MANIFEST if "/" in path else 2 * _LARGEST_MANIFEST)
        extent = "its start" if text.count("\n") + 1 < len(lines) else "whole"
        block = Block(f"CODE {named(path)}, {extent}, without comments", text)
        if block.text and block.size <= room:
            room -= block.size
            yield Served(block, [path])


def citations(code: Code, memory: str, room: int) -> Iterator[Served]:
    """A stale claim uses the old name and its proof the new one, so what is missing matters most."""
    spans = " ".join(_CODE_SPAN.findall(memory))
    endings = {posixpath.splitext(path)[1] for path in code.files} - {""}
    written = (tidy_path(path).rstrip(".") for path in _PATH.findall(memory))
    paths = [p for p in written if posixpath.splitext(p)[1] in endings or ("/" in p and p in spans)]
    names = list(dict.fromkeys([*_NAME.findall(spans), *_NAME.findall(memory)]))
    flags = code.holding([name for name in names if name.startswith("--")])
    missing = [_missing_path(path, code) for path in dict.fromkeys(paths) if not code.has_path(path)]
    found: list[tuple[str, Line]] = []
    for name in names:
        files = flags[name] if name in flags else code.naming(name)
        files = sorted(files, key=lambda path: (source_first(path)[0], f"/{name}." not in path, path))
        pattern = whole_word(name)
        lines = (line for path in files[:_FILES_TRIED] for line in lines_with(pattern, path, code.text(path)))
        best = min(lines, key=lambda line: _definition_first(name, line), default=None)
        if best is None:
            missing.append(f"{name}: in no file")
        elif source_first(best.path)[0]:
            missing.append(f"{name}: only in tests or docs, such as {best.path}")
        elif not any(_definition_first(name, best)):
            text = code.masked(best.path).split("\n")[best.number - 1]
            found.append((shown_line(best._replace(text=text), pattern, 130), best))
    notes = Block("NOT FOUND: things that the memory cites", _fitting(missing, room // 2))
    rows = _fitting(list(dict.fromkeys(row for row, _ in found)), room - notes.size)
    yield Served(notes, [])
    shown = [line.path for row, line in found if row in rows]
    yield Served(Block("FOUND: where some other names that it cites are defined", rows), shown)


def _missing_path(path: str, code: Code) -> str:
    stem = posixpath.splitext(posixpath.basename(path))[0]
    alike = [file for file in code.files if f"/{stem}." in f"/{file}"]
    return f"{path}: no such tracked path" + f"; there is {', '.join(alike)}" * (0 < len(alike) < 4)


def _definition_first(name: str, line: Line) -> tuple[bool, bool, bool]:
    before, _, after = line.text.partition(name)
    remark = before.lstrip().startswith(("//", "#", "*", "%", "import", "from", "use "))
    defines = re.search(_DEFINES + r"[^=]*$", before) or re.match(r"""["']? ?[:=][^=]""", after)
    return source_first(line.path)[0], remark, not defines


def _fitting(rows: list[str], room: int) -> str:
    text = "\n".join(rows)
    return text if len(text) <= room else text[: max(room, 0)].rpartition("\n")[0]
