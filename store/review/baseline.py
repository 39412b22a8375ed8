"""Telling new findings from those that an earlier commit already had."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from memdesk.core.errors import Refused
from memdesk.core.health.findings import Finding
from memdesk.core.memory import is_markdown, is_outside
from memdesk.store.files.git import GitError, git, git_text
from memdesk.store.files.project import Project
from memdesk.store.git.repository import Repositories, Repository

KeysAt = Callable[[Path, Path], set[str]]
"""Checks a root, with a store of its own at the second path, and gives the keys of what it finds."""


@dataclass
class Baseline:
    _project: Project
    _git: Repositories

    def new_since(self, ref: str, findings: Sequence[Finding], keys_at: KeysAt) -> list[Finding]:
        """A file that git does not keep has no earlier state, so only a later removal is news there."""
        if not (repository := self._git.of(self._project.root.folder)):
            raise Refused("there is nothing to compare with, since this folder is in no git repository")
        if ref == "HEAD" and not repository.head():
            return list(findings)
        if not (commit := repository.resolve(ref)):
            raise Refused(f"git knows no commit {ref}", remedy="in CI, fetch the whole history")
        listed = git(repository.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        kept = set(os.fsdecode(listed).split("\0"))
        paths = {f.path: path for f in findings if (path := self._from_top(f.path)) in kept}
        later = {"", *git_text(repository.top, "rev-list", f"{commit}..HEAD", "--").split()}
        citing = sorted({f.path for f in findings if f.removed and f.path in paths and "\n" not in f.path})
        earlier = repository.texts([f"{commit}:{paths[path]}" for path in citing])
        texts = dict(zip(citing, earlier, strict=True))
        needs_check = any(not finding.removed and finding.path in paths for finding in findings)
        old_keys = self._check(repository, commit, keys_at) if needs_check else set()

        def is_new(finding: Finding) -> bool:
            if not finding.removed:
                return finding.path in paths and finding.key not in old_keys
            newly_cited = finding.path in texts and finding.cited.ref not in (texts[finding.path] or "")
            return newly_cited or finding.cited.commit in later

        return list(filter(is_new, findings))

    def _from_top(self, path: str) -> str:
        return "" if is_outside(path) else posixpath.normpath(posixpath.join(self._project.root.prefix, path))

    def _check(self, repository: Repository, commit: str, keys_at: KeysAt) -> set[str]:
        root = self._project.root
        with TemporaryDirectory(prefix="memdesk-") as scratch:
            top = Path(scratch, repository.top.name or "top")
            _lay_out(repository, commit, top)
            then = top / root.prefix / (root.only or "")
            return keys_at(then, Path(scratch, ".store")) if then.exists() else set()


def _lay_out(repository: Repository, commit: str, top: Path) -> None:
    """A work tree that borrows the repository's objects (gitrepository-layout(5)).

    `git worktree add` would write into the repository, and a checkout would run its filters.
    """
    objects, shallow = (
        repository.top / git_text(repository.top, "rev-parse", "--git-path", name)
        for name in ("objects", "shallow")
    )
    hashes = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
    own = {"HEAD": commit, "objects/info/alternates": str(objects), "config": hashes * (len(commit) > 40)}
    own |= {"shallow": shallow.read_text("ascii")} if shallow.exists() else {}
    (top / ".git/refs").mkdir(parents=True)
    for name, text in own.items():
        _write(top / ".git" / name, os.fsencode(text))
    # Links come last, so that nothing is written through one.
    entries = sorted(_entries(repository, commit))
    contents = repository.texts([blob for _, _, blob in entries])
    for (is_link, path, blob), content in zip(entries, contents, strict=True):
        with suppress(OSError, GitError):  # a name that this system refuses, or a blob that is missing
            if content is None and is_markdown(path):  # it must be as unreadable as it was
                _write(top / path, git(repository.top, "cat-file", "blob", blob))
            elif not is_link:
                _write(top / path, (content or "").encode())
            elif (top / path).parent.resolve().is_relative_to(top.resolve()):
                (top / path).parent.mkdir(parents=True, exist_ok=True)
                (top / path).symlink_to(content or ".")


def _entries(repository: Repository, commit: str) -> Iterator[tuple[bool, str, str]]:
    for entry in os.fsdecode(git(repository.top, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]:
        fields, _, path = entry.partition("\t")
        mode, kind, blob = fields.split()
        if kind == "blob" and not {"", "..", ".git"}.intersection(path.lower().replace("\\", "/").split("/")):
            yield mode == "120000", path, blob


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
