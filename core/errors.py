"""Failures that a person can act on. Each message gives a cause and, where there is one, a remedy."""


class MemdeskError(Exception):
    """Shown as a message, never as a traceback."""


class Refused(MemdeskError):
    """The action does not apply; nothing was written."""


class Stale(Refused):
    """A file changed after the plan was made, so planning again may succeed."""


class Unreadable(MemdeskError):
    """A whole file could not be read."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


class NoMemoryFound(MemdeskError):
    """No layout lies under the root."""


class Malformed(MemdeskError):
    """Arguments of the wrong shape, as opposed to a broken rule."""
