"""The wordings of each blob and saved text, found once. Only their digests are kept."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from operator import itemgetter

from memdesk.core.errors import Unreadable
from memdesk.core.evidence.steps import Step
from memdesk.core.evidence.wordings import wording_keys
from memdesk.core.grouping import batched
from memdesk.core.progress import Progress
from memdesk.store.index.tables import Index
from memdesk.store.second_process import in_turns

_Texts = Callable[[Sequence[str]], Iterable[str | None]]
_AT_ONCE, _WORTH_A_PROCESS = 100, 500


class WordingKeys:
    def __init__(self, index: Index) -> None:
        self._index = index

    def of(self, content: str) -> list[str] | None:
        keys: str | None = self._index.value("SELECT keys FROM wordings WHERE content = ?", content)
        return None if keys is None else keys.split()

    def read(
        self,
        steps: Iterable[Step],
        texts: _Texts,
        progress: Progress | None,
        shared: bool = False,
        missing: Callable[[Sequence[str]], Collection[str]] = lambda _: (),
    ) -> None:
        """Reads the contents that these steps name, but for those already read.

        `shared` says that `texts` can be sent to a second process. What is `missing` is asked for again.
        """
        # File by file in the order of history, in which one version is most like the next.
        versions = sorted((each for step in steps for each in step.contents.items()), key=itemgetter(0))
        wanted = json.dumps(list(dict.fromkeys(content for _, content in versions if content)))
        new = self._index.column(
            """SELECT value FROM json_each(?)
               WHERE NOT EXISTS (SELECT 1 FROM wordings WHERE content = value)""",
            wanted,
        )
        absent = missing(new)
        new = [content for content in new if content not in absent]
        batches = batched(new, _AT_ONCE)
        with in_turns(partial(_rows, texts), batches, shared and len(new) >= _WORTH_A_PROCESS) as results:
            for nth, rows in enumerate(results):
                self._index.many("REPLACE INTO wordings VALUES (?, ?)", rows)
                if progress:
                    progress(nth * _AT_ONCE + len(rows), len(new))


def _rows(texts: _Texts, contents: Sequence[str]) -> list[tuple[str, str | None]]:
    return list(zip(contents, map(_keys, texts(contents)), strict=True))


def _keys(text: str | None) -> str | None:
    try:
        return None if text is None else " ".join(wording_keys(text))
    except Unreadable:
        return None
