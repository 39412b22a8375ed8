"""What to tell an agent that has just read or edited some files."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from memdesk.core.text import clip, digest, printable, squeeze
from memdesk.store.files.places import Places
from memdesk.store.files.root import Root
from memdesk.store.recall.lookup import Known, Lookup, connect, decode_globs

MOST_LINES = 5
_MOST_PER_TARGET = 200
_LONGEST_ENTRY = 400
_KEPT_SECONDS = 30 * 86_400
_Line = tuple[str, str]
"""What tells it from other things, and its words."""


def news(root: Root, agent: str, session: str, files: Sequence[Path]) -> list[str]:
    """Lines that the session has not had. A missing, busy or damaged index raises sqlite3.Error."""
    with closing(connect(Places.of().index(root.key), "rw")) as index:
        return _Session(index, root, agent, digest(session, 16)).tell(files)


class _Session:
    def __init__(self, index: sqlite3.Connection, root: Root, agent: str, session: str) -> None:
        self._index, self._session = index, session
        self._lookup = Lookup(index, root.folder, root.top or root.folder)
        self._had = {
            thing for (thing,) in index.execute("SELECT thing FROM told WHERE session = ?", [session])
        }
        self._loaded: dict[str, list[tuple[str, str, int]]] = {}
        sql = "SELECT path, folder, globs, cut FROM loaded_files WHERE agent = ?"
        for path, folder, globs, cut in index.execute(sql, [agent]):
            self._loaded.setdefault(path, []).append((folder, globs, cut))

    def tell(self, files: Sequence[Path]) -> list[str]:
        memories = {file: self._memory_at(file) for file in files}
        opened = list(filter(None, memories.values()))
        warnings = (line for path in opened for line in self._warnings(path))
        things = [_thing("file", path) for path in opened if _thing("file", path) not in self._had]
        self._had.update(things)
        # An agent that opens a memory is not at work on the folder that holds it.
        about = (line for file in files if not memories[file] for line in self._about(file.resolve()))
        lines = dict(islice(self._unheard(warnings, about), MOST_LINES))
        new = self._remember([*things, *lines])
        return [printable(f"memdesk: {words}") for thing, words in lines.items() if thing in new]

    def _memory_at(self, file: Path) -> str:
        """The index may know a memory file by its link or by its target."""
        return next(filter(self._lookup.unchanged, map(self._lookup.shown, (file, file.resolve()))), "")

    def _unheard(self, *groups: Iterator[_Line]) -> Iterator[_Line]:
        for thing, words in (line for group in groups for line in group):
            if thing not in self._had:
                self._had.add(thing)
                yield thing, squeeze(words)

    def _remember(self, things: Sequence[str]) -> set[str]:
        """Returns those that no rival has told meanwhile: an agent reads several files at once."""
        if not things:
            return set()
        now, execute = int(time.time()), self._index.execute
        execute("PRAGMA synchronous = OFF")
        execute("BEGIN IMMEDIATE")
        sql = "INSERT OR IGNORE INTO told VALUES (?, ?, ?)"
        new = {thing for thing in things if execute(sql, [self._session, thing, now]).rowcount}
        execute("DELETE FROM told WHERE at < ?", [now - _KEPT_SECONDS])
        execute("COMMIT")
        return new

    def _warnings(self, path: str) -> Iterator[_Line]:
        """One hint of a kind will do for a file."""
        for line, code, fact, sure in self._lookup.doubts(path):
            yield _thing(path, fact if sure else code), f"{path}:{line} is doubted ({code}): {fact}"

    def _about(self, file: Path) -> Iterator[_Line]:
        if not (targets := self._lookup.targets(file)):
            return
        for entry in self._lookup.entries(targets):
            if (thing := _thing(entry.id, entry.text)) not in self._had:
                from memdesk.core.secrets import redacted  # slow to import

                text = clip(squeeze(redacted(entry.text)), _LONGEST_ENTRY)
                yield (
                    thing,
                    f"{entry.status} decision {entry.id}{self._doubted(entry)} about {entry.target}: {text}",
                )
        source = self._lookup.shown(file)
        yield from self._remarks(targets[0], source)
        for rule, globs in self._lookup.rules():
            thing, path = _thing("rule", rule.id), rule.path or ""
            if thing in self._had or path in self._loaded or not self._can_tell(rule):
                continue
            if globs.matches(source):
                yield thing, f"the rule {path} applies to {targets[0]}: {rule.text}"
        for folder in targets[1:]:
            yield from self._remarks(folder, source, least_worth=2 if "/" in folder else 3)

    def _remarks(self, target: str, source: str, least_worth: int = 1) -> Iterator[_Line]:
        """Known by their words alone, since instruction files are often copies of each other."""
        found = [each for each in self._lookup.remarks(target, _MOST_PER_TARGET) if each.worth >= least_worth]
        loaded = {each.text for each in found if self._loads_anyway(each, source)}
        for each in found:
            if each.text not in loaded and _thing(each.text) not in self._had and self._can_tell(each):
                yield _thing(each.text), f"{each.path}:{each.line}{self._doubted(each)} says: {each.text}"

    def _doubted(self, known: Known) -> str:
        return f" (doubted: {', '.join(codes)})" if (codes := self._lookup.codes(known)) else ""

    def _can_tell(self, known: Known) -> bool:
        path = known.path or ""
        return _thing("file", path) not in self._had and self._lookup.unchanged(path)

    def _loads_anyway(self, known: Known, source: str) -> bool:
        return any(
            (known.line or 0) < cut
            and (decode_globs(globs).matches(source) if globs else source.startswith(folder))
            for folder, globs, cut in self._loaded.get(known.path or "", ())
        )


def _thing(*words: str) -> str:
    return digest("\0".join(words), 16)
