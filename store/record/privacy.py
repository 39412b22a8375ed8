"""What keeps a timeline entry out of `.memdesk/` until the person names it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from memdesk.core.grouping import grouped
from memdesk.core.secrets import redacted, secret_lines
from memdesk.core.sharing.contents import Contents
from memdesk.core.sharing.quotes import Quotes, quote_hashes
from memdesk.core.timeline.model import SETTLED, Entry, Source, Version
from memdesk.store.files.project import Project
from memdesk.store.record.team import Team


@dataclass
class Privacy:
    _project: Project
    _team: Team

    def reasons(
        self, entries: Sequence[Entry], source: Callable[[str], Source | None], shared: Contents
    ) -> dict[str, str]:
        """By entry id, for those that would bring a credential or a private file's text. None shows it."""
        cited = {id for entry in entries for id in entry.sources} - shared.sources.keys()
        sources = {id: each for id in cited if (each := source(id))}
        files = {path for entry in entries for path in _linked_files(entry)}
        private = self.private_among(files.union(*map(self._origins, sources.values())))
        found: dict[str, str] = {}
        for id, versions in grouped(entries, lambda entry: entry.id).items():
            own = [sources[name] for entry in versions for name in entry.sources if name in sources]
            said = [version.entry for version in shared.histories.get(id, ())]
            causes = (
                *_credentials(versions, own, said),
                *(
                    f"it cites a copy of {p}, {private[p]}"
                    for s in own
                    for p in self._origins(s)
                    if p in private
                ),
                *(f"it quotes {p}, {private[p]}" for p in self._quoted(versions, own, private) if not said),
            )
            if causes:
                found[id] = redacted(causes[0])
        for entry in entries:
            if entry.supersedes in found and entry.supersedes not in shared.histories:
                found.setdefault(entry.id, "it names a private entry as the one that it supersedes")
        return found

    def private_among(self, paths: Iterable[str]) -> dict[str, str]:
        """Of these paths, as the root shows them, those that git does not carry, each with why."""
        reals = {path: self._project.disk.real(path) for path in paths if "\0" not in path}
        carried, top = self._team.in_repository(set(reals.values())), self._project.shared_path.parent
        return {
            path: "which git ignores" if real.startswith(f"{top}{os.sep}") else "which is outside the project"
            for path, real in reals.items()
            if real not in carried
        }

    def _origins(self, source: Source) -> list[str]:
        """The files that its text came from. A decision's id names its file whatever the root was."""
        if source.origin.startswith(SETTLED):
            return source.origin.splitlines()[1:]
        path = re.sub(r":\d+$", "", source.origin)
        if not source.from_file:
            return [path] if os.path.isfile(os.path.join(self._project.root.folder, path)) else []
        named = source.id.removeprefix("decision:").partition("#")[0]
        from_top = named.endswith(f"/{path}") or named == path
        return [self._project.disk.shown(self._project.shared_path.parent / named) if from_top else path]

    def _quoted(
        self, versions: Sequence[Entry], own: Sequence[Source], private: Iterable[str]
    ) -> Iterator[str]:
        """The linked files whose words it repeats. The outcome of a conflict does so by its nature."""
        settled = any(source.origin.startswith(SETTLED) for source in own)
        for path in sorted(
            {path for entry in versions for path in _linked_files(entry)}.intersection(private)
        ):
            quotes = Quotes(quote_hashes([self._project.disk.readable_text(path) or ""]))
            items: list[Source | Version] = [*own, *(Version(entry, 0, 0) for entry in versions)]
            if settled or any(map(quotes.in_item, items)):
                yield path


def stays_private(entry: str, reason: str) -> str:
    name = redacted(entry)
    return f"{name} stays private, since {reason}; `memdesk share --include {name}` shares it anyway"


def _linked_files(entry: Entry) -> list[str]:
    ids = [*entry.memories, *(revision.rpartition("@")[0] for revision in entry.revisions)]
    return [id.partition("#")[0] for id in ids]


def _credentials(
    versions: Sequence[Entry], sources: Sequence[Source], said: Sequence[Entry]
) -> Iterator[str]:
    """Lines that the team has already are no news."""
    known = {line for entry in said for line in f"{entry.id}\n{entry.describe()}".split("\n")}
    texts = [("it", f"{entry.id}\n{entry.describe()}") for entry in versions]
    texts += [(f"source {source.id}", f"{source.id}\n{source.describe()}") for source in sources]
    for name, text in texts:
        for number, kind in secret_lines(text):
            if text.split("\n")[number - 1] not in known:
                yield f"{name} looks like it holds a credential ({kind})"
