"""The project's source code as it is now: the text of a file, and the lines in which some words stand."""

import os
import re
import string
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate

from memdesk.core.drift.definitions import is_code, is_test_or_docs
from memdesk.core.drift.line import Line
from memdesk.core.text import is_utf8
from memdesk.store.files.checkout import Checkout
from memdesk.store.git.blobs import blob_texts
from memdesk.store.index.tables import Index

_MAX_SEARCHED = 4_000_000  # bytes
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_WORDS_APART = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256)).lower()


class Source:
    """`changed` are the files that differ from what is committed."""

    def __init__(
        self, checkout: Checkout, files: Collection[str], changed: Collection[str], index: Index
    ) -> None:
        self._checkout, self._files, self._changed, self._index = checkout, files, changed, index
        self.text = lru_cache(maxsize=64)(self._text)
        self._unread: list[str] = []

    @property
    def unread(self) -> list[str]:
        """The files of code that are off the disk, and that git cannot give either."""
        return self._unread if self._checkout.sparse and self._words else []

    def search(self, words: str, any_case: bool = False) -> Iterator[Line]:
        """Only the files that have the longest of the words are opened."""
        if not (parts := _words_of(words.encode(errors="replace")).split()):
            return
        pattern = re.compile(rf"{re.escape(words)}(?!\w)(?<!\w.{{{len(words)}}})", re.I if any_case else 0)
        for path in self._files_with(max(parts, key=len)):
            text, number, start = self.text(path) or "", 1, 0
            for found in pattern.finditer(text):
                if found.start() >= start:
                    first = text.rfind("\n", 0, found.start()) + 1
                    number += text.count("\n", start, first)
                    start = end if (end := text.find("\n", first)) >= 0 else len(text)
                    yield Line(path, number, text[first:start].strip())

    def _files_with(self, word: str) -> Iterator[str]:
        paths, ends, words = self._words
        place = 0
        while (place := words.find(f" {word} ", place)) >= 0:
            number = bisect_right(ends, place)
            yield paths[number]
            place = ends[number]

    @cached_property
    def _words(self) -> tuple[list[str], list[int], str]:
        """The files of code, where the words of each end, and all those words in one text."""
        paths = [path for path in self._files if is_code(path) and is_utf8(path)]
        paths.sort(key=lambda path: (is_test_or_docs(path), path))
        blobs = {path: self._checkout.blobs.get(path) for path in paths if path not in self._changed}
        known = dict(self._index.rows("SELECT blob, words FROM code_words"))
        off_disk = {
            path: blob for path in self._checkout.sparse if (blob := blobs.get(path)) and blob not in known
        }
        from_git = dict(zip(off_disk, blob_texts(self._checkout.top, list(off_disk.values())), strict=True))
        each_file, new = [], {}
        for path in paths:
            if (words := known.get(blob := blobs.get(path))) is None:
                text = from_git.get(path)
                words = _words_of(text.encode() if text else self._bytes(path) or b"")
                if path in from_git and text is None:
                    self._unread.append(path)
                elif blob:
                    new[blob] = words
            each_file.append(words)
        self._index.many("REPLACE INTO code_words VALUES (?, ?)", list(new.items()))
        self._index.many(
            "DELETE FROM code_words WHERE blob = ?", [(b,) for b in known.keys() - blobs.values()]
        )
        return paths, list(accumulate(map(len, each_file))), "".join(each_file)

    def _text(self, path: str) -> str | None:
        if path in self._checkout.sparse:
            return next(blob_texts(self._checkout.top, [self._checkout.blobs[path]]))
        content = self._bytes(path) if path in self._files else None
        return None if content is None else content.decode(errors="replace")

    def _bytes(self, path: str) -> bytes | None:
        """None for a binary file, a link or one that is gone."""
        with suppress(OSError):
            if not os.path.islink(full := os.path.join(self._checkout.top, path)) and os.path.isfile(full):
                with open(full, "rb") as file:
                    start = file.read(8000)
                    return None if b"\0" in start else start + file.read(_MAX_SEARCHED)
        return None


def _words_of(content: bytes) -> str:
    return f" {b' '.join(set(content.translate(_WORDS_APART).split())).decode()} "
