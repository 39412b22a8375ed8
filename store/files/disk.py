"""Reading the files under a root, by the paths that memories carry."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from memdesk.core.errors import Unreadable
from memdesk.core.memory import is_markdown
from memdesk.store.files.settling import settled_bytes

MAX_BYTES = 32 * 2**20
# File systems keep times in ticks of up to two seconds, and a change within a tick leaves them alone.
TICK_NS = 2_000_000_000


def decode(data: bytes) -> str:
    """The BOM and line ends stay in the text, so that encoding it gives the same bytes."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"byte 0x{data[error.start]:02X} is not UTF-8; save the file as UTF-8", line
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable("it holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8", line)
    return text


class Disk:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._prefix = os.path.join(root, "")
        self._noted: list[set[str]] = []

    @contextmanager
    def noting(self) -> Iterator[set[str]]:
        """Gathers the full path of whatever is looked at meanwhile."""
        self._noted.append(paths := set[str]())
        try:
            yield paths
        finally:
            self._noted = [other for other in self._noted if other is not paths]

    def path(self, path: str) -> Path:
        return self._root / path

    def full(self, path: str) -> str:
        """As `path`, but far cheaper for tens of thousands of files."""
        may_be_absolute = path[:1] in "/\\" or path[1:2] == ":"
        full = path if may_be_absolute and os.path.isabs(path) else self._prefix + path
        for paths in self._noted:
            paths.add(full)
        return full

    def real(self, path: str) -> str:
        return os.path.realpath(self.full(path))

    def unlinked(self, path: str) -> str:
        """The shown path of the file that symlinks lead to, which is the name it is indexed under."""
        return self.shown(self.real(path))

    def real_paths(self) -> Callable[[str], str]:
        """As `real`, for one pass over many files: each folder is resolved once."""
        real_folder = cache(os.path.realpath)

        def real(path: str) -> str:
            folder, name = os.path.split(full := self.full(path))
            if os.name == "nt" or os.path.islink(full):  # Windows also mends the case of a name
                return os.path.realpath(full)
            return os.path.join(real_folder(folder), name)

        return real

    def shown(self, path: Path | str) -> str:
        full = os.path.normpath(self.full(str(path)))
        return "" if full == str(self._root) else full.removeprefix(self._prefix).replace(os.sep, "/")

    def exists(self, path: str) -> bool:
        return os.path.exists(self.full(path))

    def signature(self, path: str) -> str:
        """It moves whenever the file does. Empty while the file is too fresh for that to be sure."""
        try:
            found = os.stat(self.full(path))
        except OSError:
            return ""
        if abs(time.time_ns() - max(found.st_mtime_ns, found.st_ctime_ns)) < TICK_NS:
            return ""
        return hex(hash((found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)))

    def text(self, path: str) -> str | None:
        try:
            found = os.stat(self.full(path))
            if not stat.S_ISREG(found.st_mode):
                raise Unreadable("it is not a regular file")
            if found.st_size > MAX_BYTES:
                raise Unreadable(f"it is over the limit of {MAX_BYTES // 2**20} MiB; split it")
            return decode(settled_bytes(self.full(path)))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Unreadable(error.strerror or str(error)) from None

    def readable_text(self, path: str) -> str | None:
        """None also for a file that `text` refuses."""
        try:
            return self.text(path)
        except Unreadable:
            return None

    def glimpse(self, path: str) -> str:
        """The ASCII in the start of a file that `text` refuses."""
        with suppress(OSError):
            if os.path.isfile(self.full(path)):
                with open(self.full(path), "rb") as file:
                    return file.read(50_000).decode("ascii", errors="ignore").replace("\0", "")
        return ""

    def names(self, folder: str) -> tuple[str, ...]:
        try:
            return tuple(sorted(filter(is_markdown, os.listdir(self.full(folder)))))
        except OSError:
            return ()
