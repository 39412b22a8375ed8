"""What git knows about the team: who is writing, who added a file, and which files it will carry."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.plan import Mark
from memdesk.core.secrets import secret_lines
from memdesk.core.sharing import FOLDER
from memdesk.core.sharing.files import VERSIONS
from memdesk.core.sharing.marks import SHARED_KINDS
from memdesk.core.text import clip, squeeze
from memdesk.store.files.git import GitError, git_text, ignored
from memdesk.store.record.shared_folder import SharedFolder


@dataclass
class Team:
    _shared_folder: SharedFolder

    def __post_init__(self) -> None:
        self._committers: dict[str, str] = {}

    def author(self, actor: str = "person") -> str:
        """The name that a commit would carry, and never an address."""
        name = _name(os.environ.get("GIT_AUTHOR_NAME") or self._ask("config", "--get", "user.name"))
        return f"{name} (agent)".strip() if actor == "agent" else name

    def committer(self, version: str) -> str:
        """Of a version that names no author. Empty until it is committed."""
        if not self._committers.get(version):
            path = f"{FOLDER}/{VERSIONS}/{version}.json"
            self._committers[version] = _name(self._ask("log", "-1", "--format=%an", "--", path))
        return self._committers[version]

    def shared_marks(self, marks: Iterable[Mark]) -> dict[tuple[str, str], str]:
        """By kind and key, a path for those that hold no credential and are about files that git carries."""
        marks = [mark for mark in marks if mark.kind in SHARED_KINDS]
        # What is marked on the root itself is about this machine, as a stranded folder is.
        places = self.in_repository({mark.path for mark in marks} - {str(self._shared_folder.top)})
        private = {
            (mark.kind, mark.key)
            for mark in marks
            if mark.path not in places or secret_lines(f"{mark.key}\n{mark.value or ''}".replace("\\", ""))
        }
        return {(m.kind, m.key): places[m.path] for m in marks if (m.kind, m.key) not in private}

    def in_repository(self, reals: Collection[str]) -> dict[str, str]:
        """Of these real paths, those that lie in the work tree and are not ignored, as named from its top."""
        top = self._shared_folder.top
        below = (real for real in reals if Path(real).is_relative_to(top))
        inside = {real: Path(real).relative_to(top).as_posix() for real in below}
        private = ignored(top, inside.values()) if (top / ".git").exists() else ()
        return {real: name for real, name in inside.items() if name not in private}

    def _ask(self, *args: str) -> str:
        """A name may be missing, and sharing also works outside a repository."""
        with suppress(GitError):
            return git_text(self._shared_folder.top, *args)
        return ""


def _name(text: str) -> str:
    return clip(squeeze(text.encode(errors="replace").decode()), 100)
