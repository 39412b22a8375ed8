"""Instruction files that people keep in step, one for each agent."""

from memdesk.core.conflicts.model import Kind, Verdict
from memdesk.core.formats.registry import traits
from memdesk.core.memory import INSTRUCTION, Memory


def is_copy(a: Memory, b: Memory, verdict: Verdict) -> bool:
    """Each agent reads only its own, and each skill or subagent stands alone, so neither is one too many.

    An installed skill speaks of other projects, so it disagrees with nothing here either.
    """
    one, other = traits(a.file), traits(b.file)
    if one.installed or other.installed:
        return True
    twins = verdict.kind is Kind.DUPLICATE and a.format == b.format == INSTRUCTION
    return twins and (one.agent != other.agent or bool(one.kind or other.kind))
