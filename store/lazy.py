"""Builds a part of the store when it is first used, so that a command loads only what it needs."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class part(Generic[T]):
    """Like `cached_property`, which since Python 3.12 lets two threads each build their own."""

    def __init__(self, build: Callable[[Any], T]) -> None:
        self._build = build
        self._turn = threading.Lock()

    def __get__(self, parts: object, owner: type) -> T:
        built: dict[str, T] = vars(parts)
        name = self._build.__name__
        with self._turn:
            if name not in built:
                built[name] = self._build(parts)
            return built[name]
