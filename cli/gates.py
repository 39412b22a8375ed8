"""`check` as a gate: what a change broke, and what keeps a check from vouching for the memory."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import chdir, closing
from functools import partial
from pathlib import Path

from memdesk.core.health.findings import Finding
from memdesk.store.files.git import git, git_text
from memdesk.store.review.baseline import Change
from memdesk.store.workspace import Workspace


def change_since(ws: Workspace, ref: str, untracked: bool = True) -> Change:
    return ws.baseline.since(ref, partial(_findings_at, ws), untracked)


def _findings_at(ws: Workspace, path: Path, home: Path) -> list[Finding]:
    with chdir(path if path.is_dir() else path.parent):  # a root that is named is searched more widely
        other = Workspace(path if ws.root.named else None, project=ws.root.project, home=home, clock=ws.now)
    with closing(other):
        other.scanner.scan()
        return [*other.health.all(), *other.health.all(hidden=True)]


def broken_by_commit(ws: Workspace, findings: Sequence[Finding]) -> list[Finding]:
    """What the commit under way, or pre-commit's range of commits, broke."""
    ref, folder = "HEAD", ws.root.folder
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):  # pre-commit reads its range as FROM...TO
        end = os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"
        commits = (change_since(ws, name).commit for name in (start, end))
        ref = git_text(folder, "merge-base", *commits, ok=(0, 1)) or start
    new = change_since(ws, ref, untracked=False).new(findings)
    if not start and git_text(folder, "rev-parse", "-q", "--verify", "MERGE_HEAD", ok=(0, 1)):
        # What the other branch removed looks uncommitted here, and was judged when that was committed.
        new = change_since(ws, "MERGE_HEAD", untracked=False).new([f for f in new if not f.removed])
    return new


def unchecked(ws: Workspace, codes: Collection[str], named: Collection[str]) -> list[str]:
    """Why a gate could not check the `codes` that it covers, of which the person `named` some."""
    from memdesk.store.review.registry import all_rules

    # Outside git there is no code to check against, unless the person asks for just that.
    wanted = codes if ws.git.of(ws.root.folder) else named
    return (
        [ws.health.limit]
        if ws.health.limit and any(all_rules()[code].against_code for code in wanted)
        else []
    )


def unknown_files(ws: Workspace, files: Sequence[Path], since: str | None) -> list[Path]:
    """Those that are not there, unless the change removed them: a script may name all that it touched."""
    missing = [file for file in files if not (os.path.lexists(file) or ws.disk.exists(str(file)))]
    if not (missing and (repository := ws.git.of(ws.root.folder)) and repository.head()):
        return missing
    commit = change_since(ws, since or "HEAD").commit

    def was_there(file: Path) -> bool:
        places = {file.absolute(), ws.disk.path(str(file))}
        inside = [
            os.path.relpath(place, repository.top) for place in places if place.is_relative_to(repository.top)
        ]
        return bool(inside and git(repository.top, "ls-tree", commit, "--", *inside))

    return [file for file in missing if not was_there(file)]


def private_files(ws: Workspace, findings: Iterable[Finding]) -> set[str]:
    """Those of these findings that git ignores, or that lie outside the project."""
    ignored, outside = ws.privacy.set_apart({path for finding in findings for path in finding.paths})
    return {*ignored, *outside}
