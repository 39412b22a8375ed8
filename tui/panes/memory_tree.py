"""The Memories pane as a tree of agent, file and section, and how a row opens at one of its lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from memdesk.core.errors import Refused
from memdesk.core.formats.note_sections import NAMED_SECTION
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.patterns import compile_late
from memdesk.core.search import Match, from_word, split_filters
from memdesk.core.text import clip, counted, headline
from memdesk.store.memories.tree import AGENT, FILE, Folds, Rows, agent_key
from memdesk.tui.host import Host
from memdesk.tui.lines import Row, Section, brief, facts, join, plain
from memdesk.tui.markup import markdown
from memdesk.tui.panes import memory_view
from memdesk.tui.panes.base import Pane

_SUBHEADING = compile_late(r"^#{2,6} ", re.M)
_FENCES = compile_late(r"^\s*(?:```|~~~).*", re.M)


class MemoryTree(Pane[Memory]):
    in_time_order = False

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self._folds, self._tree = Folds(), Rows()
        self._aimed = "", 0
        self.listing.opening = lambda keys: next(
            (n for n, key in enumerate(keys) if key not in self._tree.parts), 0
        )
        self._matches = lru_cache(maxsize=1)(lambda _query, _revision: dict[str, Match]())

    @property
    def words(self) -> str:
        return split_filters(self.query)[0].strip()

    @property
    def is_tree(self) -> bool:
        return bool(self._tree.keys)

    def tree_keys(self, wanted: bool) -> Sequence[str]:
        self._tree = self.ws.tree.rows(self._folds) if wanted else Rows()
        return self._tree.keys

    def rows(self, keys: Sequence[str]) -> Mapping[str, Memory]:
        parts = self._tree.parts
        memories = self.ws.memories.rows([key for key in keys if key not in parts])
        return {memory.id: memory for memory in memories} | {key: parts[key] for key in keys if key in parts}

    @property
    def memory(self) -> Memory:
        """The memory or section under the cursor."""
        if (item := self.current).format in (AGENT, FILE):
            raise Refused(f"This row is a whole {item.format}; go to a memory or a section under it.")
        return item

    @property
    def chosen(self) -> list[str]:
        """A heading that is selected along with what it holds adds nothing."""
        keys, parts = super().chosen, self._tree.parts
        sections = [parts[key] for key in keys if key in parts and parts[key].format == NAMED_SECTION]
        memories = [key for key in keys if key not in parts]
        rows = self.ws.memories.rows(memories) if sections else []
        covered = {
            s.id for s in sections for m in rows if m.path == s.path and m.start < s.end and s.start < m.end
        }
        wanted = {*memories, *(section.id for section in sections)} - covered
        return [key for key in keys if key in wanted] or [self.memory.id]

    def tree_row(self, item: Memory, day: str) -> Row:
        indent, style = "  " * min(self._tree.depths.get(item.id, 2), 6), "" if item.live else "muted"
        mark, title, aside = "− " if item.id in self._tree.opened else "+ ", item.title, day
        if item.format in (AGENT, FILE):
            title, style, aside = (
                "/".join(title.split("/")[-2:]),
                "strong",
                item.get("count").removeprefix("0"),
            )
        elif item.format == NAMED_SECTION:
            mark, aside = "§ ", day or counted(item.end - item.start, "line")
        elif item.key or not _SUBHEADING.search(item.text):
            mark = "· "
            if item.headings[-1:] == (title,):  # the row above has said that
                title = headline(_FENCES.sub("", item.text)) or title
        return Row(
            join(indent, (mark, "accent"), brief(title, style)),
            plain(aside, "muted"),
            48 if aside == day else 36,
        )

    def branch_detail(self, item: Memory) -> Iterator[Section]:
        count = ("Memories", item.get("count"))
        if item.format == AGENT:
            yield Section(item.title, facts(("Files", item.get("files")), count))
        else:
            yield from (
                memory_view.load_sections(self.ws, item.file.home) if self.ws.memories.load(item.path) else ()
            )
            yield Section(item.path, markdown(self.ws.disk.readable_text(item.path) or ""))

    def match(self, item: Memory) -> Match | None:
        if not self.words or item.id in self._tree.parts:
            return None
        found = self._matches(self.query, self.listing.revision)
        return found.get(item.id) or found.setdefault(item.id, self.ws.sections.match(item, self.query))

    def hit_row(self, item: Memory, match: Match) -> Row:
        where = " § ".join(clip(part, 14) for part in ("" if item.key else item.title, match.section) if part)
        said = from_word(match.snippet.replace("**", ""), self.words.strip('"').partition(" ")[0], 8)
        text = join((f"{where}  " * bool(where), "accent"), brief(said, "" if item.live else "muted"))
        return Row(text, plain(f":{match.line}", "muted"), 20)

    def line_of(self, item: Memory) -> int:
        """The line that a search found or another pane pointed at, or 0."""
        match = self.match(item)
        return match.line if match else self._aimed[1] if self._aimed[0] == item.id else 0

    def opening(self, item: Memory) -> list[Section]:
        """That line, unless it is all there is."""
        line = self.line_of(item)
        if not line or item.end - item.start < 3:
            return []
        return [memory_view.line_section(self.ws, item, line)]

    def aim(self, key: str, line: int) -> None:
        self._aimed = key, line
        if key not in self.listing.keys and (file := self._file_of(key)):
            self._refold({agent_key(file): True} | ({} if key == file.path else {file.path: True}))

    def _file_of(self, key: str) -> MemoryFile | None:
        found = self.ws.memories.find(key)
        return found.file if found else self.ws.index.file(key.rpartition("#")[0] or key)

    def _refold(self, chosen: Mapping[str, bool]) -> None:
        self._folds, self.loaded_for = replace(self._folds, chosen={**self._folds.chosen, **chosen}), None

    async def do_fold(self) -> None:
        """On a row inside a file, this closes the file."""
        self._need_tree()
        key = self.current.path
        self.listing.go_to(key)
        self._refold({key: key not in self._tree.opened})
        await self.app.reload()

    async def do_fold_all(self) -> None:
        self._need_tree()
        self.listing.go_to(self.current.path if self.current.format == NAMED_SECTION else self.current.id)
        self._folds = Folds(notes=not self._tree.opened - self._tree.parts.keys())
        await self.app.reload()

    async def do_order(self) -> None:
        if self.listing.keys and self.current.format == NAMED_SECTION:
            self.listing.go_to(self.current.path)
        self.in_time_order = not self.in_time_order
        await self.app.reload()

    def _need_tree(self) -> None:
        if not self.is_tree:
            raise Refused(f"Only the tree folds: clear the filter, or press {self.key('order')}.")
