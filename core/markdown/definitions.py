"""The definitions of reference links and footnotes, which must stand in the file that uses them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from memdesk.core.markdown.blocks import fenced_lines, mask_code_spans
from memdesk.core.markdown.inline_links import label_key
from memdesk.core.markdown.links import Change, link_definitions, links_in, spliced
from memdesk.core.patterns import compile_late
from memdesk.core.text import squeeze

FOOTNOTE = re.compile(r"\[(\^[^\s\[\]]++)\]")
_FOOTNOTE_DEFINITION = compile_late(rf" {{0,3}}{FOOTNOTE.pattern}:")
Definitions = dict[str, range]
"""The lines of each, by its label. A footnote's label opens with `^`."""


def definitions(lines: Sequence[str]) -> Definitions:
    found = {label: range(own.line, own.last_line + 1) for label, own in link_definitions(lines).items()}
    starts = [number for number, line in enumerate(lines) if _FOOTNOTE_DEFINITION.match(line)]
    fenced = fenced_lines(lines) if starts else set()
    for start in (number for number in starts if number not in fenced):
        end = start + 1
        for number in range(end, len(lines)):
            line = lines[number]
            wrapped = number == end and line[:1].isalpha()
            if line.strip() and (line.startswith(("  ", "\t")) or wrapped):
                end = number + 1
            elif line.strip():
                break
        found.setdefault(label_key(lines[start].partition("]")[0].strip()[1:]), range(start, end))
    return found


def divide_definitions(
    lines: Sequence[str], moving: Collection[int], only_these: bool = False
) -> tuple[set[int], list[str]]:
    """For lines that leave a file: those that then go, and the definitions to write below them.

    A definition goes with the lines that use it. If both sides do, it stays and is copied. With
    `only_these`, so does any that is not among the lines.
    """
    if not (defined := definitions(lines)):
        return set(moving), []
    owner = {number: label for label, span in defined.items() for number in span}
    uses = [(line, label) for line, label, _ in _uses(lines, defined)]

    def needed(goes: bool) -> set[str]:
        labels = {label for line, label in uses if line not in owner and (line in moving) == goes}
        while more := {label for line, label in uses if owner.get(line) in labels} - labels:
            labels |= more
        return labels

    there, here = needed(True), needed(False)
    settled = {number for label in there | here for number in defined[label]}
    going = {number for label in there - here for number in defined[label]} | (set(moving) - settled)
    going = going.intersection(moving) if only_these else going
    written = sorted((defined[label] for label in there), key=lambda span: span.start)
    return going, [lines[number] for span in written for number in span if number not in going]


def relabelled(lines: Sequence[str], other: Sequence[str]) -> list[str]:
    """The lines, with new labels for those that `other`, which they are to join, defines differently."""
    own, theirs = definitions(lines), definitions(other)
    new: dict[str, str] = {}
    for label in own.keys() & theirs.keys():
        if _text(lines, own[label]) != _text(other, theirs[label]):
            free = (f"{label}-{number}" for number in count(2))
            new[label] = next(name for name in free if name not in own and name not in theirs)
    changes = [
        change._replace(new=f"[{new[label]}]") for _, label, change in _uses(lines, own) if label in new
    ]
    for label, name in new.items():
        line = lines[number := own[label].start]
        changes.append(Change(number, line.index("["), line.index("]:") + 1, f"[{name}]"))
    return spliced(lines, changes)


def _text(lines: Sequence[str], span: Iterable[int]) -> str:
    return squeeze(" ".join(lines[number] for number in span))


def _uses(lines: Sequence[str], defined: Definitions) -> Iterator[tuple[int, str, Change]]:
    """The line and label of each, and the place of its `[label]`, which a link may leave out."""
    for link in links_in(lines):
        if link.label:
            yield link.line, link.label, Change(link.line, link.start + len(link.title) + 2, link.end, "")
    fenced = fenced_lines(lines)
    for number, line in enumerate(lines):
        for mark in FOOTNOTE.finditer(mask_code_spans(line)) if number not in fenced else ():
            label = label_key(mark[1])
            if label in defined and not (number == defined[label].start and mark.start() <= 3):
                yield number, label, Change(number, *mark.span(), "")
