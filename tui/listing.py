"""A list's state: every key in memory, rows fetched a page at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from memdesk.tui.lines import Row

Item = TypeVar("Item")
PAGE = 32
_KEPT_PAGES = 64


class Listing(Generic[Item]):
    def __init__(
        self, fetch: Callable[[Sequence[str]], Mapping[str, Item]], draw: Callable[[int], Row]
    ) -> None:
        self.keys: Sequence[str] = ()
        self.cursor = 0
        self.top = 0
        self.selected: set[str] = set()
        self.draw = draw
        self.revision = 0
        self.seen = False
        """Until its pane has been in view, the cursor stays at the top."""
        self.opening: Callable[[Sequence[str]], int] = lambda _: 0
        """Where the cursor starts."""
        self._fetch = fetch
        self._pages: dict[int, Mapping[str, Item]] = {}

    @property
    def key(self) -> str | None:
        return self.keys[self.cursor] if self.keys else None

    @property
    def chosen(self) -> list[str]:
        """What an action applies to: the selection, or else the row under the cursor."""
        if self.selected:
            return [key for key in self.keys if key in self.selected]
        return list(self.keys[self.cursor : self.cursor + 1])

    def item(self, position: int) -> Item | None:
        """None past either end, and for a row that has gone since the keys were read."""
        if not 0 <= position < len(self.keys):
            return None
        page = position // PAGE
        if page not in self._pages:
            if len(self._pages) >= _KEPT_PAGES:
                self._pages.clear()
            self._pages[page] = self._fetch(self.keys[page * PAGE : (page + 1) * PAGE])
        return self._pages[page].get(self.keys[position])

    def go(self, position: int) -> None:
        self.cursor = max(min(position, len(self.keys) - 1), 0)

    def go_to(self, key: str) -> bool:
        found = key in self.keys
        if found:
            self.cursor = self.keys.index(key)
        return found

    def replace(self, keys: Sequence[str]) -> None:
        """The cursor stays on its row. If that has gone, the row that took its place is next."""
        key, line = self.key, self.cursor - self.top
        old, self.keys, self._pages = self.keys, keys, {}
        self.revision += 1
        if self.selected:
            self.selected.intersection_update(keys)
        if self.seen and key is not None and not self.go_to(key):
            kept = set(keys)
            self.go(sum(earlier in kept for earlier in old[: self.cursor]))
        self.top = max(self.cursor - line, 0)
        if not (old and self.seen):
            self.cursor = self.opening(keys)
