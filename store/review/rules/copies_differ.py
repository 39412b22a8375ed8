import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from memdesk.core.formats.layouts import NAMES
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.memory import INSTRUCTION, Memory, MemoryFile
from memdesk.store.review.parts import ReviewParts

_ADDRESSED = re.compile(rf"\b(?:{'|'.join(NAMES)}|agents\.md)\b", re.I)
_PUNCTUATION = re.compile(r"[\s,;.*_`'\"]+")  # what a formatter may change
_FEWEST_SHARED = 3


def copies_apart(store: ReviewParts) -> Iterator[Hit]:
    """Two agents' files are copies if most of each is in the other, lines that name an agent aside."""
    homes: dict[str, dict[MemoryFile, dict[str, Memory]]] = defaultdict(lambda: defaultdict(dict))
    for memory in store.index.memories("format = ?", INSTRUCTION):
        if not _ADDRESSED.search(memory.text):
            homes[memory.file.home][memory.file][_PUNCTUATION.sub("", memory.text)] = memory
    for files in homes.values():
        for (one, ours), (other, theirs) in combinations(sorted(files.items()), 2):
            shared = ours.keys() & theirs.keys()
            most = max(len(ours), len(theirs))
            nearly_same = max(most / 2, _FEWEST_SHARED) <= len(shared) < most
            if nearly_same and traits(one).agent != traits(other).agent:
                own = [[m for key, m in side.items() if key not in shared] for side in (ours, theirs)]
                (here, there), copy = (own, other) if own[0] else (own[::-1], one)
                first = min(here, key=lambda memory: memory.start)
                message = (
                    f"{copy.path} is a copy of this file for another agent, but lacks this as it stands; "
                    f"{len(shared)} agree, {len(here)} only here, {len(there)} only there"
                )
                yield about(first, message)._replace(target=copy.path)


RULE = Rule(
    code="copies-differ",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="Two agents' instruction files are mostly the same, and differ in the rest.",
    explanation="One copy was edited and the other was not, so the two agents now follow different rules.",
    title=("instruction file differs from its copy", "instruction files differ from their copies"),
    in_project=copies_apart,
    signature=lambda store: store.index.generation,
)
