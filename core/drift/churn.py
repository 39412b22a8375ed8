"""How much the files that a memory cites have changed since it was worded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from memdesk.core.drift.codebase import Codebase
from memdesk.core.drift.definitions import is_code
from memdesk.core.memory import Memory

_FEW, _MANY = 10, 200


def changed_much(
    citing: Sequence[tuple[Memory, Iterable[str]]], code: Codebase
) -> Iterator[tuple[Memory, Counter[str]]]:
    """Of the files that each memory cites, those that changed much, with the number of lines."""
    cited = [
        {path: code.blobs_since(memory, path) for path in paths if is_code(path)} for memory, paths in citing
    ]
    pairs = sorted({(path, *pair) for own in cited for path, pair in own.items() if pair})
    texts = code.texts([blob for _, *pair in pairs for blob in pair])
    amounts = {(old, new): _amount(next(texts), next(texts)) for _, old, new in pairs}
    for (memory, _), own in zip(citing, cited, strict=True):
        if changed := +Counter({path: amounts[pair] for path, pair in own.items() if pair}):
            yield memory, changed


def _amount(old: str | None, new: str | None) -> int:
    """Nothing unless it is half the file's length, or many lines. One that only moved is no change."""
    if old is None or new is None:
        return 0
    before, after = (Counter(filter(None, map(str.strip, text.split("\n")))) for text in (old, new))
    changed = (before - after).total() + (after - before).total()
    return changed if changed >= min(max(before.total() / 2, _FEW), _MANY) else 0
