"""A text of memory that is held against the code, and what surrounds each of its lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from memdesk.core.drift import voice
from memdesk.core.drift.citations import Citation, cited_paths
from memdesk.core.generated import generated_notices
from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.markdown.passages import Passage, Span, passage_around, passages
from memdesk.core.markdown.prose import Form
from memdesk.core.markdown.sections import Section, section_at, sections
from memdesk.core.past import is_log_heading, kept_as_history, tells_of_the_past
from memdesk.core.patterns import compile_late

GONE_MARK, MOVED_MARK = "not in the code: ", " moved to "
"""With these a passage itself says which of its citations are dead."""
_LONGEST_LEAD = 2000
_FARTHEST_OPENING = 60
_PLAIN = ("", "sh", "bash", "shell", "zsh", "console", "text", "txt", "env", "dotenv", "powershell")
_LIST_ITEM = compile_late(r"[\s>]*+(?:[-*+]|\d{1,3}[.)])\s")
_LABEL = compile_late(r"\*\*[^*]{1,60}+\*\*:?\s*+|[\w ]{1,40}+:\s*+")
_FENCE = compile_late(r"[\s>]*+(?:```|~~~)\s*+(\w*+)")
_COMMENT = compile_late(r"\s*+(?:#|//|--|/\*)")


@dataclass(eq=False)
class Page:
    """Rows count from 0. `bases` are the folders that its paths may be written from, the likeliest first.

    `generic` is set for a skill, subagent or command, which is often written for any project.
    `planned` is set for a text that is only proposed, and `orders` for instructions, as opposed to notes.
    """

    file: str
    lines: Sequence[str]
    bases: Sequence[str]
    generic: bool = False
    planned: bool = False
    orders: bool = False

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def lower_text(self) -> str:
        return self.text.lower()

    @cached_property
    def fenced(self) -> set[int]:
        return fenced_lines(self.lines)

    @cached_property
    def paths(self) -> list[Citation]:
        return list(cited_paths(self.lines))

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.lines)

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.lines)

    def rows_with(self, *clues: str) -> list[int]:
        """Those that hold one of these, which are in lower case. It is many times quicker than a pattern."""
        present = [clue for clue in clues if clue in self.lower_text]
        lines = self.lower_text.split("\n") if present else ()
        return sorted({row for clue in present for row, line in enumerate(lines) if clue in line})

    def matches(self, pattern: re.Pattern[str], *clues: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Each with its row. Only rows that hold one of the clues are searched."""
        return ((row, found) for row in self.rows_with(*clues) for found in pattern.finditer(self.lines[row]))

    def passage(self, citation: Citation) -> Passage | None:
        span = Span(citation.row, citation.row + 1, citation.column, citation.end)
        return passage_around(self.passages, span)

    def headings(self, row: int) -> tuple[str, ...]:
        return section.headings if (section := section_at(self.sections, row)) else ()

    def own_section(self, row: int) -> range:
        """The rows from the nearest heading above to the next one."""
        if section := section_at(self.sections, row):
            return range(section.start, max(section.own_end, row + 1))
        return range(self.sections[0].start if self.sections else len(self.lines))

    def in_code(self, row: int, column: int) -> bool:
        return row in self.fenced or self.lines[row].count("`", 0, column) % 2 == 1

    def block(self, row: int) -> range:
        """The rows of the code block, list, table or paragraph."""
        before, after = bisect_left(self._breaks, row), bisect_right(self._breaks, row)
        return range(self._breaks[before - 1] + 1, self._breaks[after])

    def openings(self, row: int) -> list[int]:
        """The rows that introduce this one, nearest first: outer items, a comment, the line before a list."""
        block, found = self.block(row), []
        above = range(row - 1, max(block.start, row - _FARTHEST_OPENING) - 1, -1)
        if row in self.fenced:
            found += [other for other in above if _COMMENT.match(self.lines[other])][:1]
        elif self.lines[row].lstrip().startswith("|"):
            found += [other for other in above if self.lines[other].lstrip().startswith("|")][-1:]
        elif not any(_LIST_ITEM.match(self.lines[other]) for other in (row, *above)):
            return []
        else:
            depth = _indent(self.lines[row]) + (not _LIST_ITEM.match(self.lines[row]))
            for other in above:
                listed = _LIST_ITEM.match(self.lines[other])
                if (listed and _indent(self.lines[other]) < depth) or not (
                    listed or _indent(self.lines[other])
                ):
                    found.append(other)
                    depth = _indent(self.lines[other])
                    if not listed:
                        return found
        before = range(block.start - 1 - (row in self.fenced), max(block.start - 4, -1), -1)
        last = next((other for other in before if self.lines[other].strip()), None)
        return found if last is None or last in self.fenced else [*found, last]

    def surroundings(self, row: int) -> str:
        """The headings above a row, and the lines that introduce it."""
        return "\n".join((*self.headings(row), *(self.lines[other] for other in self.openings(row))))

    def introduction(self, row: int) -> str:
        """Only the nearest heading, and the lines that introduce the row."""
        return "\n".join((*self.headings(row)[-1:], *(self.lines[other] for other in self.openings(row))))

    def language(self, row: int) -> str:
        """That of the code block, if it gives one."""
        fence = _FENCE.match(self.lines[max(self.block(row).start - 1, 0)])
        return fence[1].lower() if fence else ""

    def is_example(self, row: int) -> bool:
        """Whether it is in a block of some programming language, and not of commands or text."""
        return row in self.fenced and self.language(row) not in _PLAIN

    def sentence(self, citation: Citation) -> tuple[str, str]:
        """What its passage says before it and after it."""
        if not (passage := self.passage(citation)):
            return "", ""
        start, end, column, end_column = passage.span
        lines = [*self.lines[start : end - 1], self.lines[end - 1][:end_column]]
        row = citation.row - start
        if not 0 <= row < len(lines):
            return "", ""
        before = " ".join([*lines[:row], lines[row][: citation.column]])[column:]
        return before, " ".join([lines[row][citation.end :], *lines[row + 1 :]])

    def around(self, citation: Citation) -> str:
        """Its line, and the rest of a sentence that is wrapped."""
        return " ".join((self.lines[citation.row], *self.sentence(citation)))

    def is_bygone(self, citation: Citation) -> bool:
        """Whether it stands in a record of the past or in no passage at all, or is marked as dead."""
        if citation.row in self.history or not (passage := self.passage(citation)):
            return True
        remark = passage.text.partition(GONE_MARK)[2]
        if citation.text.split()[-1] in remark or (passage.form is Form.CODE and MOVED_MARK in passage.text):
            return True
        start = max(passage.wording.find(citation.text), 0)
        end, lead = start + len(citation.text), self._leads.get(passage.span, "")
        labels = (line for row in self.openings(citation.row) if _LABEL.fullmatch(line := self.lines[row]))
        is_logged = any(map(is_log_heading, (*passage.headings, *labels)))
        return is_logged or tells_of_the_past(passage.wording, start, end, lead)

    def is_aside(self, citation: Citation, far: bool) -> bool:
        """Whether its sentence, or with `far` what introduces it, plainly makes it an example or a plan."""
        above = self.introduction(citation.row).split("\n") if far else []
        if far and any(map(voice.is_of_an_occasion, self.headings(citation.row)[-2:])):
            return True
        return any(map(voice.is_aside, (self.sentence(citation)[0], *above)))

    def asserts(self, citation: Citation) -> bool:
        """Whether it is said of this code as it is now: not a plan, an example, a denial or the past."""
        if self.planned or self.is_bygone(citation) or voice.is_plan(self.file):
            return False
        openings = [self.lines[row] for row in self.openings(citation.row)]
        return voice.asserts(*self.sentence(citation), openings, self.headings(citation.row))

    def says_it_exists(self, citation: Citation) -> bool:
        """It is asserted, and is nothing that the reader is told to add."""
        around = self.surroundings(citation.row)
        return self.asserts(citation) and not voice.may_be_new(self.sentence(citation)[0], around)

    @cached_property
    def history(self) -> set[int]:
        """The rows that are marked as history."""
        return kept_as_history(self.lines)

    @cached_property
    def generated(self) -> set[int]:
        """The rows that a tool says it writes."""
        return {row for rows, _ in generated_notices(self.lines) for row in rows}

    @cached_property
    def _breaks(self) -> list[int]:
        """The rows between blocks: fences, and outside them headings and blank lines."""
        inner = (
            row
            for row, line in enumerate(self.lines)
            if _FENCE.match(line) or (row not in self.fenced and (not line.strip() or line.startswith("#")))
        )
        return [-1, *inner, len(self.lines)]

    @cached_property
    def _leads(self) -> dict[Span, str]:
        """For each sentence, the start of what its paragraph or list item said before it."""
        leads: dict[Span, str] = {}
        for before, passage in pairwise(self.passages):
            start, _, column, _ = passage.span
            wrapped = before.span.end == start and not self.lines[start][:column].strip()
            if before.form is passage.form in (Form.PROSE, Form.ITEM) and (
                wrapped or before.span.end > start
            ):
                leads[passage.span] = f"{leads.get(before.span, '')} {before.wording}"[:_LONGEST_LEAD]
        return leads


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
