"""What the person said just before an agent wrote some words into a file."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memdesk.core.chats.events import Event, Failed, Gap, Said, Step, Wrote
from memdesk.core.markdown.document import split_lines
from memdesk.core.markdown.passages import find_quote
from memdesk.core.text import clip

_STEPS_REMEMBERED = 20_000
_LONGEST_SAYING = 4000


class Origin(NamedTuple):
    """`brought` tells that the write put the words there, and did not only touch their file."""

    said: Said | None
    brought: bool


def origin_in(events: Iterable[Event], paths: Sequence[str], words: str) -> Origin | None:
    """The first write that brought the words, or else the first of all. `paths` are the file's names."""
    asked: OrderedDict[str, Said | None] = OrderedDict()
    said, step, writes = None, "", list[tuple[str, Origin]]()
    for event in events:
        if type(event) is Step:  # a chat can branch, and each row goes on from its parent
            said, step = asked.get(event.parent, said), event.id
            asked[step] = said
            if len(asked) > _STEPS_REMEMBERED:
                asked.popitem(last=False)
        elif type(event) is Said:
            said = asked[step] = event._replace(text=clip(event.text, _LONGEST_SAYING))
        elif type(event) is Gap:
            said = None
        elif type(event) is Wrote and any(is_same_file(event.path, path) for path in paths):
            writes.append(
                (event.call, Origin(said, _holds(event.new, words) and not _holds(event.old, words)))
            )
        elif type(event) is Failed and event.call:
            writes = [write for write in writes if write[0] != event.call]
    return max((origin for _, origin in writes), key=lambda origin: origin.brought, default=None)


def is_same_file(written: str, path: str) -> bool:
    """The project may have moved since, so the file's name and its folder's must do."""
    ending = [part for part in re.split(r"[\\/]", written) if part != "."][-2:]
    return bool(written) and re.split(r"[\\/]", path)[-len(ending) :] == ending


def _holds(text: str, words: str) -> bool:
    return any(find_quote(split_lines(text), words))
