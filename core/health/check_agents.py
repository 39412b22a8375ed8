"""Checks of what agents load, and of the instruction files that are kept in step for them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from memdesk.core.agents.context import Context
from memdesk.core.formats.base import join
from memdesk.core.formats.imports import Outcome
from memdesk.core.formats.layouts import IMPORTS, NAMES
from memdesk.core.formats.mentions import body_of
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Hit, about
from memdesk.core.health.survey import Survey
from memdesk.core.markdown.blocks import without_fences
from memdesk.core.memory import Memory, MemoryFile
from memdesk.core.text import clip

# A placeholder such as `mem:<name>` or `mem:topic/*` is no link.
_SERENA_LINK = re.compile(r"`mem:([\w./-]++)`")
_ADDRESSED = re.compile(rf"\b(?:{'|'.join(NAMES)}|agents\.md)\b", re.I)
_PUNCTUATION = re.compile(r"[\s,;.*_`'\"]+")  # what a formatter may change
_EXAMPLE = re.compile(r"\be\.g\.|\bexample|\bsuch as\b|\blike [`\x22]", re.I)
_FEWEST_SHARED = 3


def cut_text(contexts: Sequence[Context], memories_in: Callable[[str], Iterable[Memory]]) -> Iterator[Hit]:
    for context in contexts:
        for part in context.parts:
            if part.cut and part.limit:
                first = part.lost.start + 1
                lines = f"lines {first} to {part.lost.stop}" if part.limit.tail else f"from line {first}"
                message = f"{context.name} keeps only {part.limit}, and cuts {part.path} {lines}"
                lost = [m for m in memories_in(part.path) if m.start < part.lost.stop and m.end >= first]
                yield from (about(memory, message)._replace(detail=context.agent) for memory in lost)
                if not lost:
                    yield Hit(part.path, first, message, detail=context.agent)
        for step in context.imports:
            if step.outcome is Outcome.TOO_DEEP and context.agent != "kiro":
                hops = IMPORTS[context.agent].hops
                message = f"{context.name} follows imports {hops} deep, so not to {step.written}"
                yield Hit(step.origin, step.line, message, target=step.path, detail=context.agent)


def past_write_limit(contexts: Sequence[Context]) -> Iterator[Hit]:
    for context in contexts:
        for part in context.parts:
            limit = part.limit
            if limit and not limit.cuts and part.chars > limit.size + 1:  # a last line end is free
                message = f"it has {part.chars:,} characters, and {context.name} adds nothing past {limit}"
                yield Hit(part.path, 1, message)


def dead_import(contexts: Sequence[Context]) -> Iterator[Hit]:
    dead = (step for context in contexts for step in context.imports if step.outcome is Outcome.MISSING)
    for (origin, line, written), path in {step[:3]: step.path for step in dead}.items():
        message = f"it imports {clip(written, 80)}, which is not there"
        if path != written.removeprefix("./") and not written.startswith(("~", "/")):
            message += f"; from this file that means {clip(path, 120)}"
        yield Hit(origin, line, message, target=written)


def dead_serena_link(survey: Survey) -> Iterator[Hit]:
    for note in survey.live:
        if traits(note.file).agent == "serena" and "`mem:" in note.text:
            first, body = body_of(note)
            for number, line in enumerate(without_fences(body).split("\n"), first):
                for name in () if _EXAMPLE.search(line) else _SERENA_LINK.findall(line):
                    if not survey.surroundings.exists(join(survey.home, name.removesuffix(".md") + ".md")):
                        yield Hit(
                            note.path, number, f"mem:{clip(name, 80)} names no memory", note, target=name
                        )


def copies_apart(instructions: Iterable[Memory]) -> Iterator[Hit]:
    """Two agents' files are copies if most of each is in the other, lines that name an agent aside."""
    homes: dict[str, dict[MemoryFile, dict[str, Memory]]] = defaultdict(lambda: defaultdict(dict))
    for memory in instructions:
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
