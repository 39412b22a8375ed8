"""What became of each path that a repository once had, and which of them a citation means."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from memdesk.core.drift.citations import Citation, cited_paths
from memdesk.core.drift.definitions import is_borrowed, is_code
from memdesk.core.grouping import grouped
from memdesk.core.markdown.links import link_target

_ENTRIES = ("index", "__init__", "mod")


class Removal(NamedTuple):
    """`commit` is empty if it is not yet committed; `new` is empty unless it is a rename.

    An `exact` rename changed nothing but the name.
    """

    commit: str
    path: str
    new: str = ""
    exact: bool = False


class Gone(NamedTuple):
    """`now` is where it is after every rename, and `respelled` says so in the form of the citation.

    `doubtful` is set where the citation could be read as naming something that is still there.
    `same` says that the file at `now` is beyond doubt the one that was cited.
    """

    target: str
    commit: str
    now: str = ""
    respelled: str = ""
    doubtful: bool = False
    same: bool = False


class Paths:
    """All are from the top of the repository."""

    def __init__(self, top: str, files: Collection[str], removals: Sequence[Removal]) -> None:
        """`files` are there now, and `removals` are oldest first."""
        self._top, self.removals = top, removals
        self._present = {*files, *(folder for file in files for folder in _folders(file))}
        self.files = files
        self._by_name = _by_name(self._present)
        self._by_stem = grouped(files, lambda file: posixpath.splitext(file)[0])
        self._stems = _by_name(self._by_stem)
        self._removed: dict[str, list[int]] = defaultdict(list)
        for number, removal in enumerate(removals):
            for path in (removal.path, *_folders(removal.path)):
                self._removed[path].append(number)
        self._gone = _by_name(self._removed.keys() - self._present)

    def cited_in(self, lines: Sequence[str], bases: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Each file or folder that is there and that a text cites, with the row, from 0."""
        return ((each.row, path) for each in cited_paths(lines) if (path := self.resolve(each, bases)))

    def resolve(self, citation: Citation, bases: Sequence[str]) -> str:
        """The one file or folder that is there and that it names, or nothing."""
        cited = self.plain(citation.text)
        if not (namesakes := self._by_name.get(cited.rpartition("/")[2])):
            return ""
        found = _ending(citation.within + cited, namesakes) if citation.within else []
        found = found or [path for _, path in readings(cited, bases) if path in self._present][:1]
        found = found or _ending(cited, namesakes)
        if len(found) != 1:
            return ""
        # Prose such as "client/server" and routes such as /tasks name no folder.
        meant = citation.text.endswith("/") or citation.within or (citation.quoted and cited[0] != "/")
        return found[0] if meant or found[0] in self.files else ""

    def file(self, citation: Citation, bases: Sequence[str]) -> str:
        return path if (path := self.resolve(citation, bases)) in self.files else ""

    def has(self, path: str) -> bool:
        return path in self._present

    def is_file(self, path: str) -> bool:
        return path in self.files

    def named(self, name: str) -> list[str]:
        """The files and folders with this name, whatever their extension if it has none."""
        stems = self._stems.get(name, ())
        return [
            *self._by_name.get(name, ()),
            *(file for stem in stems for file in self._by_stem[stem] if file != stem),
        ]

    def worded_like(self, name: str) -> list[str]:
        """The files whose names have the same words, in any order and with any marks between them."""
        return self._by_words.get(_words(name), [])

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], list[str]]:
        return grouped(self.files, lambda file: _words(file.rpartition("/")[2]))

    def ending(self, tail: str) -> list[str]:
        """The files and folders whose paths end so."""
        return _ending(tail, self._by_name.get(tail.rpartition("/")[2], ()))

    def below(self, folder: str) -> list[str]:
        return [file for file in self.files if file.startswith(f"{folder}/")]

    def was_ever(self, tail: str) -> bool:
        """Whether any path ends or ended so, with an extension or without."""
        name = tail.rpartition("/")[2]
        return any(_ending(tail, known.get(name, ())) for known in (self._by_name, self._stems, self._gone))

    def removals_of(self, path: str) -> list[Removal]:
        """Of a file, or of the files in a folder."""
        return [self.removals[number] for number in self._removed.get(path, ())]

    def kept_together(self, gone: Gone) -> bool:
        """Whether several files, and most of a folder's last ones, are in the new one, and none elsewhere."""
        last = (
            number for number in self._removed[gone.target] if self.removals[number].commit == gone.commit
        )
        places = [self._follow(self.removals[number].path, number) for number in islice(last, 100)]
        left = [place for place in places if place]
        return 2 * len(left) > max(len(places), 2) and all(place.startswith(f"{gone.now}/") for place in left)

    def gone(self, citation: Citation, bases: Sequence[str]) -> Gone | None:
        """`bases` are the folders that it may be written from, the likeliest first."""
        gone = self._gone_by(citation, bases)
        if not (gone and gone.respelled) or self.is_file(gone.now):
            return gone
        was_a_file = self.removals[self._removed[gone.target][-1]].path == gone.target
        return gone._replace(respelled=gone.respelled + ("\\" if "\\" in citation.text else "/") * was_a_file)

    def _gone_by(self, citation: Citation, bases: Sequence[str]) -> Gone | None:
        cited = self.plain(citation.text)
        name = cited.rpartition("/")[2]
        if not (candidates := self._gone.get(name)):
            return None
        namesakes = [*self._by_name.get(name, ()), *self._stems.get(name, ())]
        # The first line of a tree drawing may be the project's own name.
        for within in (citation.within, citation.within.partition("/")[2]) if citation.within else ():
            if within and _ending(within + cited, namesakes):
                return None
            if found := _ending(within + cited, candidates) if within else {cited}.intersection(candidates):
                gone = self._newest(found)
                stays = posixpath.dirname(gone.now) == posixpath.dirname(gone.target)
                new = cited.removesuffix(name) + posixpath.basename(gone.now)
                return gone._replace(respelled=self.styled(new, citation.text) if gone.now and stays else "")
        possible = list(readings(cited, bases))
        if any(path in namesakes for _, path in possible):
            return None
        lingers = bool(_ending(cited, namesakes))
        # A word with slashes and no extension may be prose, a branch or a route.
        loose = "." not in name and not citation.text.endswith("/")
        bare = "/" not in cited and not (citation.linked or citation.text.startswith("./"))
        if (lingers and bare) or (loose and cited.startswith("/")):
            return None
        for base, path in possible:
            if path in candidates:
                gone = self._newest([path])
                start = bases[0] if citation.linked and cited.startswith("../") else base
                new = posixpath.relpath(f"/{gone.now}", f"/{start}") if gone.now else ""
                return gone._replace(respelled=self.styled(new, citation.text), doubtful=lingers)
        # A name alone more likely means the original than a copy among the fixtures.
        found = [path for path in _ending(cited, candidates) if not is_borrowed(path.removesuffix(cited))]
        if lingers or (loose and not citation.quoted) or not found:
            return None
        gone = self._newest(found)
        return gone._replace(respelled=self.styled(self._tail(gone, cited), citation.text))

    def plain(self, text: str) -> str:
        path = unquote(text).replace("\\", "/").removeprefix("@/").removeprefix("@").rstrip("/")
        return path.removeprefix(self._top) if path.startswith(self._top + "/") else path.removeprefix("./")

    def styled(self, new: str, text: str) -> str:
        """With the lead, separators, escapes and last slash of the old text."""
        if not new:
            return ""
        lead = next((lead for lead in (self._top + "/", "./", "@/", "@", "/") if text.startswith(lead)), "")
        lead = "" if lead == "./" and new.startswith("../") else lead
        styled = lead + (link_target(new) if "%" in text else new) + "/" * text.endswith(("/", "\\"))
        return styled.replace("/", "\\") if "\\" in text else styled

    def _tail(self, gone: Gone, cited: str) -> str:
        """Leaves out what the citation left out, as long as that names nothing else."""
        omitted, name = gone.target.removesuffix(cited), posixpath.basename(gone.now)
        elsewhere = posixpath.dirname(gone.now) != posixpath.dirname(gone.target)
        tail = (gone.now if elsewhere else name) if "/" not in cited else gone.now.removeprefix(omitted)
        unique = len(self.ending(tail)) == 1
        return tail if unique and ("/" in tail or "/" not in cited) else gone.now

    def _newest(self, paths: Iterable[str]) -> Gone:
        """Where several could be meant, a new place is given only if they all went there."""
        last = {path: self._removed[path][-1] for path in paths}
        target = max(sorted(last), key=last.__getitem__)
        places = {self._follow(path, number) for path, number in last.items()}
        now, removal = places.pop() if len(places) == 1 else "", self.removals[last[target]]
        if removal.path == target and len(last) == 1 and (package := self._grown_into(target, now)):
            return Gone(target, removal.commit, package)
        # Git calls it a rename when half the lines are the same, which two files of boilerplate may be.
        stems = {posixpath.basename(path).partition(".")[0].lower() for path in (target, now)}
        lone = (
            removal.path != target and len(stems) > 1 and len(self._removed[target]) < 2
        )  # a folder of one file
        same = len(stems) == 1 or (now and self._is_exact(target, last[target], now))
        return Gone(target, removal.commit, now, same=bool(same) and len(last) == 1 and not lone)

    def _grown_into(self, file: str, now: str) -> str:
        """The folder into which a module was split. Git follows only its largest part, if any."""
        folder = posixpath.splitext(file)[0]
        entries = [path for name in _ENTRIES for path in self._by_stem.get(f"{folder}/{name}", ())]
        inside = now.startswith(f"{folder}/") and now not in entries
        return folder if is_code(file) and entries and (inside or not now) else ""

    def _is_exact(self, path: str, number: int, now: str) -> bool:
        """Whether each rename on the way to `now` changed nothing else."""
        while number >= 0 and self.removals[number].exact:
            if (path := self._renamed(path, number)) == now:
                return True
            number = next((other for other in self._removed.get(path, ()) if other > number), -1)
        return False

    def _follow(self, path: str, number: int) -> str:
        """A name may be used again later, so each step takes the next removal and not the last."""
        while path := self._renamed(path, number):
            later = [other for other in self._removed.get(path, ()) if other > number]
            if not later or (path in self._present and path not in self.files):
                return path if path in self._present else ""
            number = later[0] if self.removals[later[0]].path == path else later[-1]
        return ""

    def _renamed(self, path: str, number: int) -> str:
        """A folder went where most of its last files did."""
        last = self.removals[number]
        if last.path == path:
            return last.new
        together = [r for n in self._removed[path] if (r := self.removals[n]).commit == last.commit]
        places = Counter(_new_folder(path, removal) for removal in together)
        return next((place for place, count in places.items() if 2 * count > len(together)), "")


def readings(cited: str, bases: Sequence[str]) -> Iterator[tuple[str, str]]:
    for base in [""] if cited.startswith("/") else bases:
        yield base, posixpath.normpath(posixpath.join(base, cited.lstrip("/")))


def _new_folder(folder: str, removal: Removal) -> str:
    """Where one file's move puts its folder. If the file's name changed, the folder's must have stayed."""
    rest = removal.path.removeprefix(folder)
    if removal.new.endswith(rest):
        return removal.new.removesuffix(rest)
    above, inner = posixpath.dirname(removal.new), rest.rpartition("/")[0]
    kept = f"/{above}".endswith(f"/{posixpath.basename(folder)}{inner}")
    return above.removesuffix(inner) if kept else ""


def _ending(tail: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if path == tail or path.endswith(f"/{tail}")]


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(re.split(r"[._-]", name)))


def _folders(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    return grouped(paths, lambda path: path.rpartition("/")[2])
