"""Looking memories up: by id, in time order, by their words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from memdesk.core.errors import Command, Refused, unknown
from memdesk.core.formats import roles
from memdesk.core.formats.index_lines import index_file
from memdesk.core.memory import CANDIDATE, INSTRUCTION, Load, Memory
from memdesk.core.moment import AsOf, Moment, as_of
from memdesk.core.search import NO_FILTERS, Filters, match_expression, split_filters
from memdesk.store.files.project import Project
from memdesk.store.git.times import Evidence
from memdesk.store.index.tables import Index
from memdesk.store.memories.sections import Sections
from memdesk.store.record.versions import Versions

_LISTED = f"format != '{CANDIDATE}'"
_RANKED_AT_ONCE = 500


@dataclass
class Memories:
    _project: Project
    _index: Index
    _versions: Versions
    _sections: Sections
    _evidence: Evidence

    def __post_init__(self) -> None:
        self._loads: dict[str, tuple[object, Load | None, frozenset[str]]] = {}
        self._digest_of = lru_cache(64)(self._read_digest)

    def get(self, id: str) -> Memory:
        if found := self.find(id):
            return found
        if rivals := self._index.column("SELECT id FROM memories WHERE name = ?", id):
            raise Refused(f"{id} is the id of several memories; name one of {', '.join(rivals)}")
        problem = next((p for p in self._index.problems() if p.path == id and p.code == "unreadable"), None)
        if problem:
            raise Refused(str(problem))
        if section := self._sections.find(id):
            raise Refused(
                section, " is only a section; name its note, or ", Command("split"), " it off first"
            )
        path, _, name = id.rpartition("#")
        if name and (note := self.find(path)) and not note.key:
            raise Refused(note, f" has no section #{name}", remedy="`memdesk list --sections` shows them all")
        raise unknown("memory", id, "list")

    def named(self, id: str) -> Memory:
        """A memory or a section."""
        return next(self._index.memories("id = ?", id), None) or self._sections.find(id) or self.get(id)

    def find(self, id: str) -> Memory | None:
        """Also by an id that the memory had before an edit or a move, or by a path spelled another way."""
        index = self._index
        if found := next(index.memories("id = ?", id), None):
            return found
        if "\0" in id:
            return None
        path, _, key = id.rpartition("#") if "#" in id else (id, "", "")
        path = self._project.disk.shown(path)
        if found := index.at(path, key):
            return found
        moved = self._versions.alias(path, key)
        return index.at(*moved) if moved else None

    def all(self, filters: Filters = NO_FILTERS) -> list[Memory]:
        """In time order, the undated last."""
        self._evidence.need()
        where, parameters = _where(filters)
        return list(self._index.memories(f"{where} ORDER BY position, id", *parameters))

    def as_of(self, when: Moment, filters: Filters = NO_FILTERS) -> Iterator[tuple[Memory, AsOf]]:
        return ((memory, as_of(memory.dated, when)) for memory in self.all(filters))

    def known_by(self, when: Moment, keys: Sequence[str]) -> list[str]:
        """Those written by then, followed by those of which it cannot be told."""
        answers = {memory.id: answer for memory, answer in self.as_of(when)}
        return [key for group in (AsOf.KNOWN, AsOf.CANNOT_TELL) for key in keys if answers.get(key) is group]

    def count(self) -> int:
        return self._index.memory_count

    def keys(self, query: str = "", filters: Filters = NO_FILTERS, limit: int = -1) -> list[str]:
        """Ids in time order, then as in their files; for a query, best match first.

        A query may hold filters, such as `type:feedback`.
        """
        self._evidence.need()
        if filters == NO_FILTERS:
            query, filters = split_filters(query)
        where, parameters = _where(filters)
        index = self._index
        if not query.strip():
            return index.column(
                f"SELECT id FROM memories WHERE {where} ORDER BY position, path, line LIMIT ?",
                *parameters,
                limit,
            )
        if expression := match_expression(query):
            return index.column(
                "SELECT id FROM search JOIN memories ON number = search.rowid"
                f" WHERE search MATCH ? AND {where} ORDER BY bm25(search, 4, 1), id LIMIT ?",
                *(expression, *parameters, limit),
            )
        # Only signs, such as `->`, which the full-text index does not keep.
        return index.column(
            f"SELECT id FROM memories WHERE {where} AND instr(json_extract(data, '$[5]'), ?)"
            " ORDER BY position, id LIMIT ?",
            *(*parameters, query.strip(), limit),
        )

    def count_matching(self, expression: str) -> int:
        return int(self._index.value("SELECT count(*) FROM search WHERE search MATCH ?", expression))

    def ranked(self, expression: str, filters: Filters, limit: int) -> list[tuple[Memory, float]]:
        """The best matches of a full-text expression, each with a score above 0."""
        where, parameters = _where(filters)
        scores = dict(
            self._index.rows(
                "SELECT id, -bm25(search, 2, 1) FROM search JOIN memories ON number = search.rowid"
                f" WHERE search MATCH ? AND {where} ORDER BY 2 DESC, id LIMIT ?",
                *(expression, *parameters, limit),
            )
        )
        return [(memory, scores[memory.id]) for memory in self.rows(list(scores))]

    def first_keys(self, query: str) -> list[str] | None:
        """Some matches, unranked and at once, of a query with too many to rank between two keystrokes."""
        words, filters = split_filters(query)
        expression, index = match_expression(words), self._index
        if not expression:
            return None
        numbers = index.column(
            "SELECT rowid FROM search WHERE search MATCH ? LIMIT ?", expression, _RANKED_AT_ONCE
        )
        if len(numbers) < _RANKED_AT_ONCE:
            return None
        where, parameters = _where(filters)
        sql = f"SELECT id FROM memories WHERE number IN (SELECT value FROM json_each(?)) AND {where}"
        return index.column(sql, json.dumps(numbers), *parameters) or None

    def rows(self, keys: Sequence[str]) -> list[Memory]:
        """Those that still exist, in the order asked."""
        self._evidence.need()
        found = self._index.memories("id IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))
        by_id = {memory.id: memory for memory in found}
        return [by_id[key] for key in keys if key in by_id]

    def search(self, query: str, limit: int = 50, filters: Filters = NO_FILTERS) -> list[Memory]:
        return self.rows(self.keys(query, filters, limit)) if query.strip() else []

    def loads(self) -> dict[str, Load]:
        """The size of each MEMORY.md, by its path."""
        found = ((file.path, self.load(file.path)) for file in self._index.files(roles.INDEX))
        return {path: load for path, load in found if load}

    def load(self, path: str) -> Load | None:
        return self._loaded(path)[0]

    def past_limit(self, memory: Memory) -> bool:
        """Whether the agent never sees it: an entry past the cut, or a note listed only there."""
        if memory.file.role == roles.INDEXED_NOTE:
            return memory.path in self._loaded(index_file(memory.file.home).path)[1]
        load = self.load(memory.path) if memory.file.role == roles.INDEX else None
        return bool(load and load.cuts(memory.end))

    def _loaded(self, path: str) -> tuple[Load | None, frozenset[str]]:
        content = self._digest_of(path, self._index.generation)
        if path not in self._loads or self._loads[path][0] != content:
            outline = self._index.outline(path)
            self._loads[path] = content, outline.load, outline.unseen_targets()
        return self._loads[path][1:]

    def _read_digest(self, path: str, _generation: int) -> object:
        """Slow for each row of a list, since a long index's outline is stored beside it."""
        return self._index.value("SELECT digest FROM files WHERE path = ?", path)


def _where(filters: Filters) -> tuple[str, list[str]]:
    conditions, parameters = [_LISTED], []
    for column in ("format", "type", "status"):
        if value := getattr(filters, column):
            conditions.append(f"{column} = ?")
            parameters.append(value.lower())
    if not (filters.instructions or filters.format):
        conditions.append(f"format != '{INSTRUCTION}'")
    if filters.source:
        padded = "char(10) || sources || char(10)"
        conditions.append(f"(instr({padded}, ?) OR instr({padded}, ?))")
        parameters += [f"\n{filters.source}\n", f"\n{filters.source.rstrip(':')}:"]
    return " AND ".join(conditions), parameters
