"""Session logs: the ids that each names, and its decisions."""

import re
from dataclasses import replace
from datetime import tzinfo

from memdesk.core.markdown.blocks import Kind, blocks
from memdesk.core.markdown.document import BOM, Document
from memdesk.core.markdown.words import Words
from memdesk.core.memory import ENTRY, Memory, MemoryFile, Outline, Reading, Stamp, number_twins, stem
from memdesk.core.moment_parser import log_name_moment
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest, headline, squeeze

LOG_NAME = re.compile(r"\d{4}-\d\d-\d\d")
_REFERENCES = compile_late(r"\n##[ \t]++(?i:memory[ \t]++references)[ \t:#]*+(?=\n|$)")
_DECISIONS = compile_late(r"\n##[ \t]++((?i:decisions(?:[ \t]++made)?))[ \t:#]*+(?=\n|$)")
_NEXT_SECTION = compile_late(r"\n##[ \t]")
_TOKEN = compile_late(r"[A-Za-z0-9]++(?:[-.][A-Za-z0-9]++)*+")
_WIDE_TOKEN = compile_late(r"\w++(?:[-.]\w++)*+")
_ITEM_START = compile_late(r"\n(?:[ \t]*+[-*+][ \t]++|(?=\S))")
_REMARK = compile_late(r"\([^()]*+\)")
_DASH = compile_late(r"[—–]| --? ")
_SEPARATOR = compile_late(r"[,;]|\band\b")
_NOTHING = compile_late(r"\W*+(?:none|n/a|no decisions?|nothing)\W*+(?:$|this session)", re.I)


def named_ids(text: str) -> set[str]:
    """Whatever could be an id in the first Memory References section."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = "\n" + text.removeprefix(BOM)
    heading = _REFERENCES.search(text)
    if not heading:
        return set()
    section = text[heading.end() : _section_end(text, heading.end())]
    tokens = set(_TOKEN.findall(section))
    if "_" in section or not section.isascii():
        tokens.update(_WIDE_TOKEN.findall(section))
    words = {token for token in tokens if token.isalnum()}
    return (tokens - words) | (words & _listed(section))


def _section_end(text: str, start: int) -> int:
    following = _NEXT_SECTION.search(text, start)
    return following.start() if following else len(text)


def _listed(section: str) -> set[str]:
    """The items of lists of ids, such as `Referenced: a, b (why)` or `- a — why`."""
    listed: set[str] = set()
    for item in _ITEM_START.split(section):
        label, colon, rest = _DASH.split(_REMARK.sub("", item), maxsplit=1)[0].partition(":")
        if colon and "`" in label:
            rest = label
        names = [name.strip(" \t\n`*_.[]") for name in _SEPARATOR.split(rest if colon else label)]
        if not any(" " in name for name in names):
            listed.update(names)
    return listed


def read_log(file: MemoryFile, document: Document, _zone: tzinfo | None) -> Reading:
    text = "\n".join(document.lines)
    return Reading(
        decisions=_decisions(file, "\n" + text), outline=Outline(ids=tuple(sorted(named_ids(text))))
    )


def _decisions(file: MemoryFile, text: str) -> tuple[Memory, ...]:
    found = []
    first = counted_to = 0
    for heading in _DECISIONS.finditer(text):
        first += text.count("\n", counted_to, heading.end())
        counted_to = heading.end()
        stamp = Stamp(log_name_moment(stem(file.path)), sources=(f"session:{stem(file.path)}",))
        lines = text[heading.end() + 1 : _section_end(text, heading.end())].split("\n")
        for block in blocks(lines):
            if block.kind not in (Kind.ITEM, Kind.NUMBERED):
                continue
            words = Words(lines, block.start, block.end, bulleted=True).text
            if words.strip() and not _NOTHING.match(words):
                key, start, end = digest(squeeze(words), 8), first + block.start, first + block.end
                decision = Memory(ENTRY, file, key, start, end, headline(words), words, stamp=stamp)
                found.append(replace(decision, headings=(heading[1],)))
    return number_twins(found)
