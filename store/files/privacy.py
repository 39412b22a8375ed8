"""Text that moves to another file stays as private as it was: in its mode, and in being ignored by git."""

import os
import re
import stat
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.grouping import grouped
from memdesk.core.markdown.document import Document
from memdesk.core.plan import FileChange, Plan, Transfer
from memdesk.core.secrets import secret_spans
from memdesk.store.files.disk import Disk
from memdesk.store.files.git import GitError, git, git_text, ignored
from memdesk.store.files.root import repository_top

_GROUP, _OTHERS = 0o070, 0o007
_READ, _ENTER = 0o444, 0o111


@dataclass
class Privacy:
    _disk: Disk

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those that git ignores, whether they exist or not. Raises GitError."""
        real = {path: self._real(path) for path in paths}
        tops = {folder: repository_top(folder) for folder in {file.parent for file in real.values()}}
        found: set[str] = set()
        for top, own in grouped(real, lambda path: tops[real[path].parent]).items():
            if top:
                names = {path: real[path].relative_to(top).as_posix() for path in own}
                hidden = ignored(top, names.values())
                found.update(path for path, name in names.items() if name in hidden)
        return found

    def more_private(self, paths: Collection[str], other: str) -> set[str]:
        """Those whose words would gain readers in the file `other`."""
        try:
            hidden = self.ignored([*paths, other]) if repository_top(self._real(other).parent) else set()
        except GitError:
            hidden = set()
        target = self._real(other)
        mode = _mode(target) or 0
        closed = (path for path in paths if mode & _READ & _shut_out(self._real(path), target, {}))
        return {*closed, *(() if other in hidden else hidden)}

    def guarded(self, plan: Plan, transfers: Sequence[Transfer]) -> Plan:
        """The plan with the modes and ignore rules that the moved text needs. Raises Refused."""
        plan = self._with_modes(plan, transfers)
        try:
            return self._with_ignore_rules(plan, transfers)
        except GitError as error:
            return _noted(plan, f"whether git ignored the moved text is unknown, since {error}")

    def _with_modes(self, plan: Plan, transfers: Sequence[Transfer]) -> Plan:
        modes: dict[str, int] = {}
        notes = {}
        for transfer in transfers:
            source, target = self._real(transfer.source), self._real(transfer.target)
            if (own := _mode(source)) is None:
                continue
            for old, new in zip(source.parents, target.parents, strict=False):
                if not new.exists() and (shut := _lacking(_mode(old) or 0, _ENTER)):
                    modes[str(new)] = modes.get(str(new), 0o777) & ~shut
            shut, was = _shut_out(source, target, modes), _mode(target)
            if was is None:
                modes[str(target)] = modes.get(str(target), 0o777) & (own | 0o600) & ~shut
            elif was & shut & _READ and transfer.published:
                notes[target] = f"more users can read {transfer.target} than {transfer.source}"
            elif was & shut & _READ:
                modes[str(target)] = mode = modes.get(str(target), was) & ~shut
                notes[target] = f"{transfer.target} gets mode {mode:04o}, as private as {transfer.source}"
        return _noted(replace(plan, modes=modes), *notes.values())

    def _with_ignore_rules(self, plan: Plan, transfers: Sequence[Transfer]) -> Plan:
        hidden = self.ignored({path for transfer in transfers for path in transfer[:2]})
        created = {change.path for change in plan.changes if change.before is None}
        exposed: dict[Path, dict[str, str]] = {}
        for source, target, published in transfers:
            top = repository_top(self._real(target).parent)
            if not top or (source in hidden and target in hidden):
                continue
            outside = not repository_top(self._real(source).parent)
            if target in hidden:
                if not outside:
                    plan = _noted(plan, f"git ignores {target}, so a commit will not have what moves there")
            elif outside or (source in hidden and published):
                _check_no_credential(plan, source, target)
                plan = _noted(
                    plan, f"text from {source}, which git did not see, can be committed in {target}"
                )
            elif source in hidden and target in created:
                exposed.setdefault(top, {})[target] = source
            elif source in hidden:
                raise _would_leak(source, target)
        for top, sources in exposed.items():
            plan = self._excluding(plan, top, sources)
        return plan

    def _excluding(self, plan: Plan, top: Path, sources: dict[str, str]) -> Plan:
        """The rule goes in the clone's own list, since a name in .gitignore would be committed."""
        names = {self._real(target).relative_to(top).as_posix(): target for target in sources}
        asked = os.fsencode("".join(f"./{name}\0" for name in names))
        # None is ignored, so a rule that matches is a `!` in some list, which may outrank the new one.
        if rule := git(top, "check-ignore", "-z", "-v", "--stdin", input=asked, ok=(0, 1)):
            target = names[os.fsdecode(rule).split("\0")[3].removeprefix("./")]
            raise _would_leak(sources[target], target)
        path = self._disk.shown(top / git_text(top, "rev-parse", "--git-path", "info/exclude"))
        before = self._disk.text(path)
        document = Document(before or "")
        rules = ["/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name) for name in names]
        change = FileChange(path, before, document.edited([document.appended(rules, gap=False)]))
        notes = (
            f"git ignores {source}, so {path} now has it ignore {new} too" for new, source in sources.items()
        )
        return _noted(replace(plan, changes=(change, *plan.changes)), *notes)

    def _real(self, path: str) -> Path:
        return Path(self._disk.real(path))


def _shut_out(source: Path, target: Path, new_folders: dict[str, int]) -> int:
    """The mode bits of those who cannot read `source`, unless a folder keeps them from `target` too."""
    shut = _lacking(_mode(source) or _READ, _READ)
    for folder in set(source.parents).difference(target.parents):
        shut |= _lacking(_mode(folder) or _ENTER, _ENTER)
    for folder in set(target.parents).difference(source.parents):
        shut &= ~_lacking(new_folders.get(str(folder)) or _mode(folder) or _ENTER, _ENTER)
    return shut


def _lacking(mode: int, right: int) -> int:
    return sum(users for users in (_GROUP, _OTHERS) if not mode & users & right)


def _mode(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except OSError:
        return None


def _check_no_credential(plan: Plan, source: str, target: str) -> None:
    for path, before, after in plan.changes:
        text = after or "" if path == target else ""
        if any(text[start:end] not in (before or "") for start, end in secret_spans(text)):
            raise Refused(
                f"the text from {source} seems to hold a credential, which could be committed in {target}, "
                "so nothing was written; take it out first"
            )


def _noted(plan: Plan, *notes: str) -> Plan:
    return replace(plan, notes=tuple(dict.fromkeys((*plan.notes, *notes))))


def _would_leak(source: str, target: str) -> Refused:
    return Refused(
        f"git ignores {source} but not {target}, where its text could be committed, so nothing was written; "
        "have git ignore both or neither"
    )
