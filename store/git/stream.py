"""The revisions of some files, from git or from scans. Known times, history and changes all read this."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from memdesk.core.evidence.steps import FOUND, FileChange, Step
from memdesk.core.history.snapshots import GIT, Snapshot
from memdesk.core.memory import MemoryFile
from memdesk.store.git.log import Log
from memdesk.store.git.repository import Repository

Difference = tuple[Step, list[tuple[Snapshot, Snapshot]]]
"""A step, with each file that it changed as it was before and after."""


@dataclass(frozen=True)
class RevisionStream:
    """`steps` come parents first. `files` are by the paths that their changes use. `texts` reads blobs."""

    steps: Sequence[Step]
    files: Mapping[str, MemoryFile]
    texts: Callable[[Sequence[str]], Iterator[str | None]]

    @cached_property
    def main_line(self) -> list[Step]:
        """Those with changes, along first parents: parallel branches would seem to undo each other."""
        line, wanted = [], self.steps[-1].id if self.steps else ""
        for step in reversed(self.steps):
            if step.id == wanted:
                line += [step] * bool(step.changes)
                wanted = step.parents[0] if step.parents else ""
        return line[::-1]

    def versions(self, path: str) -> Iterator[tuple[Step, FileChange]]:
        """The steps of the main line that gave a file new text, newest first and through renames."""
        for step in reversed(self.main_line):
            for change in step.changes:
                if change.path == path and change.blob:
                    yield step, change
                    path = change.old_path
                    break

    def versions_on_any_branch(self, path: str) -> Iterator[tuple[Step, FileChange]]:
        """Newest first, as far back as that name was this file's."""
        names = {step.id: path for step in self.steps[-1:]}
        for step in reversed(self.steps):
            name = names.get(step.id)
            change = next((change for change in step.changes if change.path == name), None)
            if change and change.blob and len(step.parents) < 2:
                yield step, change
            if name and (change or all(other.old_path != name for other in step.changes)):
                for nth, parent in enumerate(step.parents):
                    names.setdefault(parent, change.old_path if change and not nth else name)

    def news(self, with_boundary: bool = False) -> list[Step]:
        """The steps in which the files really changed, with only those changes.

        At the boundary of a shallow clone every file seems to be added.
        """
        own = (s for s in self.steps if s.changes and (s.original or (with_boundary and not s.parents)))
        steps = (step._replace(changes=list(filter(self._is_news, step.changes))) for step in own)
        return [step for step in steps if step.changes]

    def differences(self, steps: Sequence[Step]) -> Iterator[Difference]:
        """For steps from `news`. A file of which either side cannot be read is left out."""
        texts = self.texts([b for step in steps for c in step.changes for b in (c.old_blob, c.blob) if b])
        for step in steps:
            pairs = []
            for change in step.changes:
                pairs += self._sides(
                    step, change, *(next(texts) if b else None for b in (change.old_blob, change.blob))
                )
            yield step, pairs

    def _sides(
        self, step: Step, change: FileChange, old: str | None, new: str | None
    ) -> list[tuple[Snapshot, Snapshot]]:
        if (change.old_blob and old is None) or (change.blob and new is None):
            return []
        # A file may have been renamed into memory, or out of it.
        was, now = self.files.get(change.old_path) or self.files[change.path], self.files.get(change.path)
        when = step.origin, step.at_ms
        return [(Snapshot(was, old, *when), Snapshot(now or was, new if now else None, *when))]

    def _is_news(self, change: FileChange) -> bool:
        return change.status != FOUND and (change.path in self.files or change.old_path in self.files)


def commit_stream(repository: Repository, files: Mapping[str, MemoryFile]) -> RevisionStream:
    """Every commit, with its changes to these files and to those that were renamed to them."""
    log = repository.log()
    changed: dict[str, dict[FileChange, None]] = {}
    for path in _with_earlier_names(log, files):
        for commit, change in log.touching(path):
            changed.setdefault(commit.id, {})[change] = None
    steps = [
        Step(
            id,
            c.parents,
            list(changed.get(id, ())),
            GIT,
            c.time * 1000,
            c.authored * 1000,
            len(c.parents) == 1 or not (c.parents or log.shallow),
        )
        for id, c in log.commits.items()
    ]
    return RevisionStream(steps, files, repository.texts)


def _with_earlier_names(log: Log, paths: Iterable[str]) -> list[str]:
    names = list(paths)
    known = set(names)
    for name in names:
        earlier = {change.old_path for _, change in log.touching(name)} - known
        known |= earlier
        names += sorted(earlier)
    return names
