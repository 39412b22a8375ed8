"""Regular expressions that cost nothing at import, since most runs use few of them."""

import re
from typing import Any, cast


class _Late:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        """Each method is kept once asked for, so that later calls cost nothing extra."""
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)
        return found


def compile_late(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled at its first use. Call its methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Late(source, flags))
