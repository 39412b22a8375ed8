"""Memories that are points of a composed document, such as an instruction file, and what follows from it."""

from memdesk.core.conflicts.model import Kind, Verdict
from memdesk.core.formats.base import within
from memdesk.core.formats.registry import traits
from memdesk.core.memory import ENTRY, INSTRUCTION, Memory, is_outside

_FEWEST_WORDS = 6
_PLAIN = 0.8


def is_outlined(memory: Memory) -> bool:
    """An instruction, or an entry that is less than a sentence and stands in a section."""
    jotted = memory.format == ENTRY and memory.headings[1:] and not memory.text.rstrip().endswith((".", "。"))
    return memory.format == INSTRUCTION or bool(jotted)


def stand_apart(a: Memory, b: Memory, verdict: Verdict) -> bool:
    """Whether the places of two instructions show that each has a job of its own."""
    if not a.format == b.format == INSTRUCTION:
        return False
    if traits(a.file).kind and traits(b.file).kind:  # skills, subagents and commands each have one task
        return True
    if a.path == b.path and verdict.kind is Kind.CONFLICT:  # one author's rules refine each other
        return verdict.score < _PLAIN or _in_parallel_sections(a, b)
    if a.path == b.path:  # a short line that recurs is a step of several procedures
        short = len(a.text.split()) < _FEWEST_WORDS and a.text.isascii()
        return short and a.headings != b.headings
    homes = a.file.home, b.file.home
    return not (any(map(is_outside, homes)) or homes[0] == homes[1] or within(*homes) or within(*homes[::-1]))


def _in_parallel_sections(a: Memory, b: Memory) -> bool:
    """As in "For new screens" and "For new models"."""
    ours, theirs = (set("".join(side.headings[-1:]).casefold().split()) for side in (a, b))
    return bool(ours & theirs and ours - theirs and theirs - ours)
