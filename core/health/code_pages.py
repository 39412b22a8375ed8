"""Which texts of a folder are held against the code, and what can be done about a line of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from memdesk.core.drift.accounts import reads_as_account, tells_of_work
from memdesk.core.drift.citations import Citation
from memdesk.core.drift.doubt import is_doubtful
from memdesk.core.drift.foreign import is_for_any_project
from memdesk.core.drift.page import Page
from memdesk.core.drift.paths import Paths
from memdesk.core.drift.trimming import can_trim
from memdesk.core.formats.registry import traits
from memdesk.core.health.code_entries import TIMELINE, TimelineSurvey, entry_page
from memdesk.core.health.findings import Cause
from memdesk.core.health.fix import Fix
from memdesk.core.health.keep_history import KEEP_AS_HISTORY, markable_section
from memdesk.core.health.mending import EDIT_PASSAGE, REMOVE_PASSAGE, TRIM
from memdesk.core.health.survey import CodeSurvey, Survey
from memdesk.core.markdown.document import Document
from memdesk.core.memory import NOTE, RECORD, Memory, MemoryFile, is_outside
from memdesk.core.past import is_log_entry, is_log_file
from memdesk.core.patterns import compile_late

_LONGEST_LINE = 10_000
_MANUAL = 1000  # lines
_RULES_FOLDER = compile_late(r"(?:^|/)(?:rules|\.cursor|\.clinerules|instructions|prompts)/")


@dataclass
class CheckedText:
    """By itself, a timeline entry."""

    page: Page
    installed: bool
    """It was written for other projects, and is checked only against its own folder."""

    @property
    def note(self) -> Memory | None:
        return None

    @property
    def is_stock(self) -> bool:
        return False

    def is_doubtful(self, citation: Citation, paths: Paths) -> bool:
        """Whether what it lacks there is only a hint."""
        return is_doubtful(self.page, citation, paths)

    @property
    def cause(self) -> Cause | None:
        return None

    def memory_at(self, row: int) -> Memory | None:
        return None

    def counts(self, citation: Citation, target: str = "") -> bool:
        return True

    def part(self, row: int) -> range:
        """The rows that are one account, if any are: all of a note, or else a section."""
        return range(len(self.page.lines)) if self.note else self.page.own_section(row)

    def is_account(self, row: int) -> bool:
        return False

    def fixes(self, citation: Citation, *usual: Fix, gone: bool = True) -> tuple[Fix, ...]:
        return usual


@dataclass
class CheckedFile(CheckedText):
    file: MemoryFile
    _survey: Survey
    _paths: Paths

    @cached_property
    def note(self) -> Memory | None:
        """The memory that is the whole file, if it is an agent's note."""
        first = next(iter(self._survey.by_path.get(self.file.path, ())), None)
        return first if first and first.format == NOTE and not first.key else None

    def is_doubtful(self, citation: Citation, paths: Paths) -> bool:
        return self.is_stock or self._tells_of_work or super().is_doubtful(citation, paths)

    def memory_at(self, row: int) -> Memory | None:
        return self._survey.memory_at(self.file.path, row + 1)

    def counts(self, citation: Citation, target: str = "") -> bool:
        """Outside a memory, only an index line counts; what it links to is for `dangling`."""
        links = self._survey.outlines[self.file].links if self.file in self._survey.outlines else ()
        name = (target or citation.text).rpartition("/")[2]
        if any(link.target.rpartition("/")[2] == name for link in links):
            return False
        memory = self.memory_at(citation.row)
        return is_of_today(memory) if memory else any(link.start <= citation.row < link.end for link in links)

    def is_account(self, row: int) -> bool:
        rows = self.part(row)
        if rows not in self._accounts:
            own = [passage for passage in self.page.passages if passage.span.start in rows]
            self._accounts[rows] = not self.page.generic and self._can_mark(row) and reads_as_account(own)
        return self._accounts[rows]

    def fixes(self, citation: Citation, *usual: Fix, gone: bool = True) -> tuple[Fix, ...]:
        """The smallest edit first."""
        if traits(self.file).read_only:
            return ()
        trim = [TRIM] * (gone and can_trim(self.page, citation))
        history = [KEEP_AS_HISTORY] * self._can_mark(citation.row)
        return *usual, *trim, EDIT_PASSAGE, REMOVE_PASSAGE, *history

    @property
    def cause(self) -> Cause | None:
        """All that is dead in one file of instructions is one decision."""
        title = f"{self.file.path.rpartition('/')[2]}: {{count dead citation}}"
        return None if self.note or self.page.generic else Cause(f"dead:{self.file.path}", title)

    def _can_mark(self, row: int) -> bool:
        return bool(self.note or markable_section(self.page.sections, row))

    @cached_property
    def is_stock(self) -> bool:
        """A rule from a collection, or a library's manual. An agent's main file is about its project."""
        is_rule = traits(self.file).instructions and _RULES_FOLDER.search(self.file.path)
        return bool(
            is_rule and (len(self.page.lines) > _MANUAL or is_for_any_project(self.page, self._paths))
        )

    @cached_property
    def _tells_of_work(self) -> bool:
        return bool(self.note) and tells_of_work(self.page.passages)

    @cached_property
    def _accounts(self) -> dict[range, bool]:
        return {}


def checked_texts(against: CodeSurvey) -> list[CheckedText]:
    if isinstance(against, TimelineSurvey):
        return [
            CheckedText(entry_page(entry, against.code.bases(TIMELINE)), False) for entry in against.entries
        ]
    survey, checked = against.folder, list[CheckedText]()
    for file in about_today(survey):
        if file.path in survey.by_path or survey.outlines[file].links:
            lines = Document(survey.surroundings.text(file.path) or "").lines
            lines = [line if len(line) <= _LONGEST_LINE else "" for line in lines]
            page = Page(
                file.path,
                lines,
                against.code.bases(file.path),
                generic=bool(traits(file).kind),
                orders=traits(file).instructions,
            )
            installed = traits(file).installed or (
                page.generic and is_for_any_project(page, against.code.paths)
            )
            checked.append(CheckedFile(page, installed, file, survey, against.code.paths))
    return checked


def is_of_today(memory: Memory) -> bool:
    return memory.live and memory.format != RECORD and not is_log_entry(memory.get("description"))


def about_today(survey: Survey) -> Iterator[MemoryFile]:
    """Instructions outside the project are for every project."""
    files = {*survey.outlines, *(memory.file for memory in survey.memories if is_of_today(memory))}
    for file in sorted(files):
        own = traits(file)
        if not (own.past or is_log_file(file.path) or (own.instructions and is_outside(file.path))):
            yield file
