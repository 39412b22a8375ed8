"""Telling new findings from those that an earlier commit already had."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from memdesk.core.errors import Refused
from memdesk.core.health.findings import Finding, Harm, Place
from memdesk.core.memory import is_outside
from memdesk.core.text import squeeze
from memdesk.store.files.git import GitError, git, git_text
from memdesk.store.files.project import Project
from memdesk.store.git.blobs import missing_blobs
from memdesk.store.git.repository import Repositories, Repository
from memdesk.store.review.old_tree import lay_out, not_in_clone
from memdesk.store.review.registry import all_rules

FindingsAt = Callable[[Path, Path], list[Finding]]
"""Checks a root, with an empty store at the second path. It gives hidden findings too."""


@dataclass
class Baseline:
    _project: Project
    _git: Repositories

    def since(self, ref: str, findings_at: FindingsAt, untracked: bool = True) -> "Change":
        """`untracked` tells whether files that are not yet added belong to the change."""
        if not (repository := self._git.of(self._project.root.folder)):
            raise Refused("there is nothing to compare with, since this folder is in no git repository")
        if not (commit := repository.resolve(ref)) and (ref != "HEAD" or repository.head()):
            raise Refused(f"git knows no commit {ref}", remedy="in CI, fetch the whole history")
        return Change(self._project, repository, commit, findings_at, untracked)


@dataclass
class Change:
    """From `commit` to the work tree. `commit` is empty before the first one."""

    _project: Project
    _repository: Repository
    commit: str
    _findings_at: FindingsAt
    _untracked: bool

    def new(self, findings: Sequence[Finding]) -> list[Finding]:
        """A file that git does not keep has no earlier state, so only a later removal is news there."""
        kept = [finding for finding in findings if self._from_top(finding.path) in self._kept]
        if not self.commit:
            return kept
        new = {f.key for f in findings if f.removed and self._newly_gone(f)}
        others = [finding for finding in kept if not finding.removed]
        new.update(finding.key for finding in self._caused(self._unmatched(others) if others else []))
        return [finding for finding in findings if finding.key in new]

    @cached_property
    def paths(self) -> dict[str, str]:
        """Each path that differs, from the top, with the one that it had."""
        if not self.commit:
            return {path: path for path in self._kept}
        options = "--name-status", "-z", self.commit, "--"
        try:
            output = git(self._repository.top, "diff", "-M", *options)
        except GitError:  # a partial clone lacks the contents that inexact renames are found by
            output = git(self._repository.top, "diff-index", "-M100%", *options)
        fields, found = iter(os.fsdecode(output).split("\0")[:-1]), {}
        for status in fields:
            old = next(fields)
            found[old] = old
            found[next(fields) if status[0] in "RC" else old] = old
        return found

    def _newly_gone(self, finding: Finding) -> bool:
        if finding.cited.commit in self._later_commits:
            return True
        return self._from_top(finding.path) in self._kept and not self._stood(
            Place(finding.path, finding.line, finding.cited.ref)
        )

    def _unmatched(self, findings: Sequence[Finding]) -> list[Finding]:
        """A finding gets another key when its memory is reworded or its file renamed, and is still old."""
        root = self._project.root
        with TemporaryDirectory(prefix="memdesk-") as scratch:
            top = Path(scratch, self._repository.top.name or "top")
            lay_out(self._repository, self.commit, top, self.paths)
            then = top / root.prefix / (root.only or "")
            old = self._findings_at(then, Path(scratch, ".store")) if then.exists() else []
        old_keys, keys = {finding.key for finding in old}, {finding.key for finding in findings}
        left = Counter((f.code, self._from_top(f.path), f.target) for f in old if f.key not in keys)
        unmatched = []
        for finding in (finding for finding in findings if finding.key not in old_keys):
            was = self.paths.get(path := self._from_top(finding.path), path)
            # Another secret in the same file is another fault.
            if left[like := (finding.code, was, finding.target)] and (
                finding.harm is not Harm.DAMAGE or was != path
            ):
                left[like] -= 1
            else:
                unmatched.append(finding)
        return unmatched

    def _caused(self, findings: Sequence[Finding]) -> Iterator[Finding]:
        """The commit was checked without the person's store and notes, so it lacks what they bring."""
        for finding in findings:
            passages = [Place(finding.path, finding.line, finding.quote), *finding.others]
            public = [place for place in passages if self._from_top(place.path) in self._kept]
            reworded = any(place.quote and not self._stood(place) for place in public)
            private = len(public) < len(passages)
            if (
                not all_rules()[finding.code].in_project
                or reworded
                or (not private and finding.key in self._public_keys)
            ):
                yield finding

    @cached_property
    def _public_keys(self) -> set[str]:
        root = self._project.root
        with TemporaryDirectory(prefix="memdesk-") as store:
            return {
                finding.key for finding in self._findings_at(root.folder / (root.only or ""), Path(store))
            }

    def _stood(self, place: Place) -> bool:
        path = self._from_top(place.path)
        if path not in self.paths and path in self._tracked:
            return True
        top, was = self._repository.top, self.paths.get(path, path)
        if not (listed := git_text(top, "ls-tree", self.commit, "--", was)):
            return False
        if listed.split()[1] == "tree":  # an entry's finding is about `.memdesk`
            return bool(git(top, "grep", "-lF", "-e", place.quote, self.commit, "--", was, ok=(0, 1)))
        if missing_blobs(top, blob := listed.split()[2:3]):
            raise not_in_clone(was, self.commit)
        return squeeze(place.quote) in squeeze(next(self._repository.texts(blob)) or "")

    @cached_property
    def _later_commits(self) -> set[str]:
        """The empty one stands for what is not yet committed."""
        return {"", *git_text(self._repository.top, "rev-list", f"{self.commit}..HEAD", "--").split()}

    @cached_property
    def _tracked(self) -> set[str]:
        return self._listed("--cached")

    @cached_property
    def _kept(self) -> set[str]:
        """With the top folders, since a fork is a finding about `.memdesk`."""
        files = self._tracked | (self._listed("--others", "--exclude-standard") if self._untracked else set())
        return files | {path.partition("/")[0] for path in files}

    def _listed(self, *options: str) -> set[str]:
        return set(os.fsdecode(git(self._repository.top, "ls-files", "-z", *options)).split("\0")[:-1])

    def _from_top(self, path: str) -> str:
        return "" if is_outside(path) else posixpath.normpath(posixpath.join(self._project.root.prefix, path))
