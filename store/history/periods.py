"""What was added, edited or removed in a period, from git and saved versions together."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from memdesk.core.errors import Malformed, Refused
from memdesk.core.evidence.steps import Step
from memdesk.core.history.period import Course, Held, Place, follow
from memdesk.core.history.restoring import Wanted
from memdesk.core.history.snapshots import GIT, Snapshot, read_memories, version_text, wording_hash
from memdesk.core.known import MTIME, SCAN
from memdesk.core.memory import Memory
from memdesk.core.moment import DAY, milliseconds
from memdesk.core.moment_parser import parse_moment
from memdesk.core.patterns import compile_late
from memdesk.core.plan import Plan
from memdesk.store.files.git import GitError, git_text, ignored
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.git.scans import Scans
from memdesk.store.git.stream import Difference, commit_stream
from memdesk.store.git.times import Evidence
from memdesk.store.git.tracked import Files, Tracked
from memdesk.store.history.changes import ADDED, EDITED, PAST, REMOVED, Change, restoring_plan
from memdesk.store.history.committed import Committed
from memdesk.store.history.revisions import History
from memdesk.store.index.tables import Index


class Since(NamedTuple):
    """`start` is in Unix seconds. In its own repository `commit` counts instead; `most` limits the steps."""

    start: int
    commit: str = ""
    repository: Repository | None = None
    most: int = 0


LATEST = Since(0, most=10)
_LENGTH = compile_late(r"(\d{1,5}) ?(h|d|w)(?:ours?|ays?|eeks?)?", re.I)
_SECONDS = {"h": 3600, "d": DAY, "w": 7 * DAY}


class Past(NamedTuple):
    """`earlier` is what a restore brings back, and `current` the memory if it stands."""

    change: Change
    earlier: Held | None
    current: Memory | None

    @property
    def texts(self) -> tuple[str, str]:
        before = version_text(self.earlier.memory) if self.earlier else ""
        return before, version_text(self.current) if self.current else ""


class Activity(NamedTuple):
    """`per_day` ends with today, in UTC. `counts` are by kind of change, and `changes` newest first."""

    per_day: list[int]
    counts: Counter[str]
    changes: list[Change]


@dataclass
class Periods:
    _project: Project
    _index: Index
    _git: Repositories
    _tracked: Tracked
    _scans: Scans
    _committed: Committed
    _evidence: Evidence
    _history: History

    def __post_init__(self) -> None:
        self._found = lru_cache(4)(self._find)

    def since(self, written: str) -> Since:
        """A length such as 7d, a date or time, or a commit."""
        written = written.strip()
        if length := _LENGTH.fullmatch(written):
            now = int(self._project.now().timestamp())
            return Since(now - int(length[1]) * _SECONDS[length[2].lower()])
        if (moment := parse_moment(written, self._project.zone)).known:
            return Since(moment.start)
        repository = self._git.of(self._project.root.folder)
        if repository and written and (commit := repository.resolve(written)):
            time = git_text(repository.top, "log", "-1", "--format=%ct", commit, "--")
            return Since(int(time or 0), commit, repository)
        raise Malformed(f"{moment.describe()}, or give a length such as 7d, or a commit of this repository")

    def changes(self, since: Since) -> list[Past]:
        """One for each memory, newest first. It runs git, so it can be slow."""
        self._evidence.need()
        return self._found(since, self._index.generation, self._evidence.signature)

    def activity(self, days: int = 30) -> Activity:
        first = int(self._project.now().timestamp()) // DAY - days + 1
        changes = [past.change for past in self.changes(Since(first * DAY))]
        on = Counter(change.at_ms // 1000 // DAY - first for change in changes)
        return Activity([on[day] for day in range(days)], Counter(c.change for c in changes), changes)

    def plan_restore(self, chosen: Sequence[Past]) -> Plan:
        draft = self._project.draft()
        if not (wanted := [Wanted(*past.earlier, past.current) for past in chosen if past.earlier]):
            raise Refused("it is new in this period, so it has no earlier version; archive it instead")
        return restoring_plan(draft, self._history.restore(draft, wanted))

    def _find(self, since: Since, *_state: object) -> list[Past]:
        zone = self._project.zone
        parse = lru_cache(256)(read_memories)

        def read(copy: Snapshot) -> Sequence[Memory]:
            return parse(copy.file, copy.text, zone)

        courses: dict[Place, Course] = {}
        seen: dict[Place, Course] = {}
        committed: set[str] = set()
        for repository, present in self._tracked.present()[0].items():
            try:
                files, scrub = self._tracked.ever(repository, present), self._committed.scrubber()
                committed.update(files[path].path for path in files.keys() & repository.log().paths)
                stream = commit_stream(repository, files)
                commits = stream.differences(_within(stream.news(), since, repository))
                for step, pairs in chain(commits, [self._uncommitted(repository, files)]):
                    follow(courses, step, ((scrub(old), scrub(new)) for old, new in pairs), read)
                if repository.log().shallow:
                    self._project.warnings.append("this clone is shallow, so older changes are not listed")
            except GitError as error:
                self._committed.warn(error)
        scans = self._scans.stream()
        for step, pairs in scans.differences(_within(scans.news(), since)):
            follow(seen, step, pairs, read)
        # Git tells of its own files, as a pull is no news of when. It misses only what came and went.
        for place, course in seen.items():
            if place[0] not in committed or (course.removed and not course.first and place not in courses):
                courses[place] = course
        found = (past for course in courses.values() for past in self._outcome(course))
        return sorted(
            (past for past in found if past.change.commit or past.change.at_ms >= since.start * 1000),
            key=lambda past: (-past.change.at_ms, past.change.id),
        )

    def _uncommitted(self, repository: Repository, files: Files) -> Difference:
        """The work tree as one more step, but for ignored files, which never will be committed."""
        log, disk, now = repository.log(), self._project.disk, milliseconds(self._project.now())
        blobs = {path: blob for path in files if (blob := log.blob_at(path, log.head))}
        committed = dict(zip(blobs, repository.texts(list(blobs.values())), strict=True))
        never = ignored(repository.top, files.keys() - blobs.keys())
        pairs = []
        for path, file in files.items():
            before, after = committed.get(path), disk.readable_text(file.path)
            unreadable = (before is None and path in blobs) or (after is None and disk.exists(file.path))
            if before != after and not unreadable and path not in never:
                pairs.append((Snapshot(file, before, SCAN, now), Snapshot(file, after, SCAN, now)))
        return Step("", (), (), SCAN, now), pairs

    def _outcome(self, course: Course) -> Iterator[Past]:
        """Steps of parallel branches may have misled, so the files have the last word."""
        first, last = course.first, course.last.memory
        current = self._index.at(last.path, last.key)
        if not (course.steps and (current or course.removed)):
            return
        if first and current and wording_hash(first.memory) == wording_hash(current):
            return
        kind = REMOVED if not current else EDITED if first else ADDED
        step = course.steps[0 if kind == ADDED else -1]
        at_ms, origin, commit = step.at_ms, step.origin, step.id if step.origin == GIT else ""
        if origin != GIT and current and current.known.source in (SCAN, MTIME):
            at_ms = min(at_ms, current.known.by * 1000 + 999)
        memory = current or last
        taken = not current and self._index.value("SELECT 1 FROM memories WHERE name = ?", last.id)
        id = f"{last.path}#{last.key}" if taken else memory.id
        change = Change(PAST + id, id, kind, memory.path, memory.title, origin, at_ms, commit)
        yield Past(change, first if current else course.last, current)


def _within(steps: Sequence[Step], since: Since, repository: Repository | None = None) -> list[Step]:
    if repository and repository is since.repository:
        later = (
            set(git_text(repository.top, "rev-list", "HEAD", f"^{since.commit}", "--").split())
            if steps
            else ()
        )
        return [step for step in steps if step.id in later]
    return [step for step in steps if step.at_ms >= since.start * 1000][-since.most :]
