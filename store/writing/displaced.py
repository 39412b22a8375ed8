"""Files that a write displaced. A rival that had one open may still write to it, so each is kept
for a while and looked at again; one that changed is rescued and reported."""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from memdesk.store.files.project import Project
from memdesk.store.files.settling import is_open_for_writing

KEEP_SECONDS = 600
KEEP_FILES = 200
KEEP_OPEN = 64


class Kept(NamedTuple):
    """What a displaced file looked like. It is spelled out in the name that the file is kept under."""

    at_ns: int
    size: int
    modified_ns: int
    digest: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Kept":
        at, size, modified, digest, name = text.split("_", 4)
        return cls(int(at), int(size), int(modified), digest, name)

    @property
    def expired(self) -> bool:
        return time.time_ns() - self.at_ns >= KEEP_SECONDS * 10**9


@dataclass
class Displaced:
    _project: Project

    def __post_init__(self) -> None:
        self._folder = self._project.places.data / "displaced"
        self._rescued = self._project.places.data / "rescued"
        self._open: list[tuple[Kept, BinaryIO]] = []

    def retire(self, spare: Path, target: Path, expected: Collection[bytes | None]) -> None:
        """Take a spare out of the person's folder, rescuing it unless it holds what was expected."""
        if not spare.exists():
            return
        status, data = spare.stat(), spare.read_bytes()
        kept = Kept(time.time_ns(), len(data), status.st_mtime_ns, _digest(data), target.name[-40:])
        if status.st_nlink > 1:
            os.unlink(spare)  # it lives on under another name
        elif data not in expected:
            self._rescue(spare, kept)
        else:
            self._keep(spare, kept)

    def check(self, release: bool = False) -> None:
        """Rescue what has changed and let go of what is old, or with `release` of everything."""
        names = sorted(os.listdir(self._folder), reverse=True) if self._folder.is_dir() else []
        for rank, name in enumerate(names):
            # Another process may get there first, and a file that is not ours has no such name.
            with suppress(FileNotFoundError, ValueError):
                kept, path = Kept.parse(name), self._folder / name
                status, over = path.stat(), release or kept.expired or rank >= KEEP_FILES
                touched = (status.st_size, status.st_mtime_ns) != (kept.size, kept.modified_ns)
                if (touched or over) and _digest(path.read_bytes()) != kept.digest:
                    self._rescue(path, kept)
                elif over and (release or not is_open_for_writing(str(path))):
                    os.unlink(path)
        self._check_open(release)

    def would_lose_track(self, real: str) -> bool:
        """Whether a rival has the file open, and it cannot be kept, since it lies on another disk."""
        return is_open_for_writing(real) and os.stat(real).st_dev != self._folder.parent.stat().st_dev

    def rescued(self) -> list[Path]:
        return sorted(self._rescued.iterdir()) if self._rescued.is_dir() else []

    def _keep(self, spare: Path, kept: Kept) -> None:
        try:
            self._folder.mkdir(0o700, exist_ok=True)
            path = self._folder / "_".join(map(str, kept))
            os.rename(spare, path)
            with suppress(OSError):
                os.chmod(path, 0o600)
        except OSError:
            # The store is on another file system, so only an open descriptor can follow the file.
            if os.name == "posix":
                self._open.append((kept, spare.open("rb", buffering=0)))
            os.unlink(spare)
            if len(self._open) > 2 * KEEP_OPEN:
                self._check_open(release=False)

    def _check_open(self, release: bool) -> None:
        held, self._open = self._open, []
        for rank, (kept, file) in enumerate(held):
            file.seek(0)
            data = file.read()
            if _digest(data) != kept.digest:
                path = self._rescue_path(kept)
                path.touch(0o600)
                path.write_bytes(data)
                self._report(kept, path)
            if release or kept.expired or rank < len(held) - KEEP_OPEN:
                file.close()
            else:
                self._open.append((kept._replace(digest=_digest(data)), file))

    def _rescue(self, file: Path, kept: Kept) -> None:
        path = self._rescue_path(kept)
        shutil.move(file, path)
        self._report(kept, path)
        os.chmod(path, 0o600)

    def _rescue_path(self, kept: Kept) -> Path:
        self._rescued.mkdir(0o700, exist_ok=True)
        return self._rescued / f"{self._project.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}-{kept.name}"

    def _report(self, kept: Kept, path: Path) -> None:
        self._project.warnings.append(
            f"another program wrote to {kept.name} as memdesk replaced it; its version is saved in {path}"
        )


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
