"""A repository's commits in one line, and each file's versions along it."""

from collections.abc import Iterable
from functools import cache

from memdesk.store.git.log import Commit, Log

_NEAR = 5
"""Moving code elsewhere may take so many commits."""


class CommitOrder:
    """Oldest first, and never before a parent, whatever the clocks said."""

    def __init__(self, log: Log) -> None:
        self.log, times = log, dict[str, int]()
        for id, commit in log.commits.items():
            times[id] = max([commit.committed, *(times.get(parent, 0) for parent in commit.parents)])
        self.places = {id: place for place, id in enumerate(sorted(times, key=times.__getitem__))}
        self.own = [log.commits[id] for id in self.places if len(log.commits[id].parents) == 1]
        """Without merges, which only repeat what their branches did."""
        self.versions = cache(self._versions)

    def blob_before(self, path: str, place: int) -> str:
        earlier = (blob for commit, blob in reversed(self.versions(path)) if self.places[commit.id] < place)
        return next(earlier, "")

    def touching(self, path: str) -> list[str]:
        return [commit.id for commit, _ in self.log.touching(path)]

    def near(self, commits: Iterable[str]) -> set[str]:
        """These and the few on either side of each. "" stands for what is not committed."""
        ids = [*self.places, ""]
        places = {self.places.get(commit, len(self.places)) for commit in commits}
        return {id for place in places for id in ids[max(place - _NEAR, 0) : place + _NEAR + 1]}

    def _versions(self, path: str) -> list[tuple[Commit, str]]:
        """Each commit that changed the file, under any earlier name too, with its blob."""
        versions: list[tuple[Commit, str]] = []
        until = len(self.places)
        while changes := sorted(
            (self.places[commit.id], commit, change.blob, change.old_path)
            for commit, change in self.log.touching(path)
            if change.blob and change.path == path and self.places[commit.id] < until
        ):
            versions[:0] = ((commit, blob) for _, commit, blob, _ in changes)
            until, _, _, path = changes[0]
        return versions
