"""A rule declares, in one file, a code with its explanation, its check and its fixes.

Each module of `core/health/rules/` holds one as `RULE`. So does each of `store/review/rules/`, for rules that
need a part of the store. Nothing else names them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from memdesk.core.health.findings import Cause, Cited, Harm, Level, Place
from memdesk.core.health.fix import Fix
from memdesk.core.health.survey import AgentSurvey, CodeSurvey, Survey
from memdesk.core.memory import Memory


class Hit(NamedTuple):
    """What a check yields."""

    path: str
    line: int
    message: str
    memory: Memory | None = None
    fixes: tuple[Fix, ...] = ()
    """Only those that can work here, the usual one first."""
    target: str = ""
    """What a link or a citation names."""
    suggestion: str = ""
    """What the usual fix puts in its place."""
    sort_key: str = ""
    """Hits of one rule are listed by this, and then by place."""
    detail: str = ""
    """Tells apart hits with one memory or file and one target."""
    identity: str = ""
    """Replaces all of those in the key, for a hit with a digest of its own. It never holds users' text."""
    level: Level | None = None
    """Where it is not the rule's."""
    sure: bool = False
    """The usual fix needs no judgement."""
    quote: str = ""
    """The words of the memory that it is about."""
    fact: str = ""
    """What to tell an agent, where the message will not do: a model's words are never passed on."""
    cited: Cited = Cited()
    proof: Place | None = None
    """The line of the code that shows it."""
    others: tuple[Place, ...] = ()
    """More passages of memory that it is about, such as a pair's other side."""
    cause: Cause | None = None


def about(memory: Memory, message: str, *fixes: Fix) -> Hit:
    return Hit(memory.path, memory.line, message, memory, fixes)


@dataclass(frozen=True, kw_only=True)
class Rule:
    code: str
    level: Level
    harm: Harm
    summary: str
    """When it is raised, in a line: for the manual's table and for SARIF."""
    explanation: str
    """Why it matters and what to do, in a sentence or two."""
    title: tuple[str, str]
    """What follows the count in the inbox, for one and for many: "dead link", "dead links"."""
    fixes: tuple[Fix, ...] = ()
    """All that its hits may offer."""

    in_folder: Callable[[Survey], Iterable[Hit]] | None = None
    """Runs on a folder of memory when that has changed."""
    against_code: Callable[[CodeSurvey], Iterable[Hit]] | None = None
    """Runs on a folder when it or the repository has changed."""
    for_agents: Callable[[AgentSurvey], Iterable[Hit]] | None = None
    """Runs on what the agents start with."""
    in_project: Callable[[Any], Iterable[Hit]] | None = None
    """Is given the store's parts. It runs last, and may read the findings of the three above."""
    signature: Callable[[Any], object] | None = None
    """All that `in_project` depends on, so that it runs only when this has changed."""
    also_fixes: Callable[[Any], Iterable[Hit]] | None = None
    """More for `memdesk fix CODE` to mend than is worth listing."""

    pane: str = "health"
    """The pane that knows more. Any other is opened at the row that the hit's `target` names."""
    in_inbox: bool = False
    """Its hints are items of the inbox too; errors and warnings always are."""
    person_only: bool = False
    """No agent can settle it by reading the code."""
    quotes_text: bool = False
    """Its message holds words cut from a file, and is withheld near a credential."""
