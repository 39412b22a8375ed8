"""Open threads of the form `- [ ] Contradiction: … conflicts with ID`."""

import re
from collections.abc import Callable, Sequence

from memdesk.core.conflicts.model import Origin, Pair
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.base import within
from memdesk.core.formats.continuity.placing import add_fact
from memdesk.core.memory import CANDIDATE, ENTRY, FACT, Memory, MemoryFile, reference
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip, squeeze

_OPENING = compile_late(r"\s*+(?:\[ \]\s*+)?[*_]{0,2}contradiction[*_]{0,2}\s?[:：]", re.I)
_VERB = compile_late(r"\bconflicts? with\b", re.I)
_QUOTATION = compile_late(r"“[^“”]*+”")
_NAME = compile_late(r"`([^`]++)`|\[\[([^\[\]]++)\]\]|([^\s`()\[\],;:*\"]++)")
_READ = 4000
_NAMES_TRIED = 40

Find = Callable[[str], Memory | None]


def is_contradiction(memory: Memory) -> bool:
    """Open or closed. Such a thread quotes the claims, so it is not compared with them."""
    return memory.format in (FACT, ENTRY) and bool(_OPENING.match(memory.text))


def disputed(thread: Memory, find: Find) -> tuple[Memory, Memory] | None:
    """The two sides of an open thread. If it names only one, the thread itself states the other."""
    if thread.get("thread") == "closed":
        return None
    text = _QUOTATION.sub("", squeeze(thread.text[:_READ]))
    before, *after = _VERB.split(text, maxsplit=1)
    second = _named(after[0], find, thread) if after else None
    if second is None:
        return None
    first = _named(before, find, thread)
    return first if first and first.id != second.id else thread, second


def _named(text: str, find: Find, thread: Memory) -> Memory | None:
    for groups in _NAME.findall(text)[:_NAMES_TRIED]:
        memory = find("".join(groups).rstrip(".?!"))
        if memory and memory.id != thread.id:
            return memory
    return None


def raise_thread(draft: Draft, pair: Pair, layers: Sequence[MemoryFile]) -> Memory:
    """The thread goes to the layer of one of the sides, or else to the only layer there is."""
    if pair.origin is Origin.THREAD:
        raise Refused(f"pair {pair.id} is already raised: {pair.reason}")
    own = [layer for layer in layers if any(within(side.path, layer.home) for side in (pair.a, pair.b))]
    if not own and len(layers) != 1:
        raise Refused("a thread needs an agent-memory layer (continuity.md), and neither memory is in one")
    layer = (own or layers)[0]
    first, second = (_cited(side.memory, side.quote.text, layer) for side in pair.sides)
    text = f"Contradiction: {first} conflicts with {second}. Which holds?"
    sources = tuple(f"memory:{side.id}" for side in (pair.a, pair.b) if side.format == FACT)
    return add_fact(draft, layer.home, text, sources, thread=True)


def _cited(side: Memory, sentence: str, layer: MemoryFile) -> str:
    # A path outside the root is private to this machine and is never written into a shared file.
    private = side.format not in (FACT, CANDIDATE) and not within(side.path, "")
    quoted = re.sub(r"[“”]|<!--|-->", "'", clip(sentence, 160))
    return f"`{reference(side, layer.path) if private else side.id}` (“{quoted.replace('`', '')}”)"
