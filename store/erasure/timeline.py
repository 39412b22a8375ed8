"""What `forget` does to the timeline, in the store and in `.memdesk/`."""

import posixpath
from collections.abc import Iterator, Sequence

from memdesk.core.history.derived import derived
from memdesk.core.history.erasing import Traces
from memdesk.core.memory import Memory
from memdesk.core.secrets import redacted
from memdesk.core.sharing.quotes import Quotes, quote_hashes
from memdesk.core.timeline.model import Entry
from memdesk.core.timeline.purge import shared_removal
from memdesk.core.timeline.wire import Json
from memdesk.store.files.project import Project
from memdesk.store.timeline.purges import Purges
from memdesk.store.writing.markers import Markers


class TimelineErasure:
    """`wordings` are the memory's versions. `quotes` are the hashes that hide its words in later arrivals."""

    def __init__(
        self, project: Project, purges: Purges, markers: Markers, traces: Traces, wordings: Sequence[Memory]
    ) -> None:
        self._purges, self._markers = purges, markers
        sources, versions = purges.everything()
        found = self._found = derived(traces, wordings, project.root.prefix, sources, versions)
        self._entries = [entry.id for entry in found.entries]
        files = {posixpath.normpath(posixpath.join(project.root.prefix, memory.path)) for memory in wordings}

        def tells_of_it(mark: Json) -> bool:
            quotes = mark["path"] in files and traces.quoted_by(mark["value"])
            return quotes or traces.found_in("{path}\n{key}\n{value}".format_map(mark))

        self._files = purges.shared_files(found.sources, self._entries, tells_of_it)
        ids = {memory.id for memory in wordings}
        linking = (v.entry for v in versions if v.id and not v.private and ids.intersection(v.entry.memories))
        self._linking = {entry.id: entry for entry in linking if entry.id not in self._entries}
        hashes = quote_hashes(text for memory in wordings for text in (memory.text, memory.body))
        self.quotes = hashes | Quotes(hashes).exemptions(
            [
                *(source for source in sources if source.id not in found.sources),
                *(version for version in versions if version.entry.id not in self._entries),
            ]
        )
        # Even a hash of a private file's sentence is not for the repository.
        self._tells_team = markers.can_tell_of([memory.path for memory in wordings])

    def notes(self) -> Iterator[str]:
        found, shared = self._found, len(self._markers.doomed(self._files))
        yield from (
            f"it purges the timeline entry {_named(entry)}, with every version" for entry in found.entries
        )
        yield from (f"it purges the timeline's source {source}" for source in found.sources)
        if shared:
            yield f"it removes {shared_removal(shared)}"
        elif self._tells_team and self.quotes:
            yield "it adds a marker with no text to .memdesk/, which hides quotations that a merge brings"
        for entry in found.other_entries:
            yield (
                f"the timeline entry {_named(entry)} has some of its words but is no copy of it, and stays; "
                f"`memdesk timeline purge {entry.sources[0]}` erases it"
            )
        for entry in self._linking.values():
            yield f"the shared entry {_named(entry)} stays, and keeps the memory's id as a broken link"
        for source in found.other_sources:
            yield f"the source {source} has some of its words, and stays; `memdesk timeline purge` erases it"

    def remove_shared(self) -> None:
        self._markers.remove(self._files, self.quotes if self._tells_team else ())

    def remove_own(self) -> None:
        """Inside the caller's transaction."""
        self._purges.remove(self._found.sources, self._entries)


def _named(entry: Entry) -> str:
    return redacted(f'"{entry.title}" ({entry.id})')
