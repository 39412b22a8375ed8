"""An entry with several heads, as the person who settles it sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memdesk.core.errors import Refused
from memdesk.core.moment import Comparison, compare
from memdesk.core.timeline.model import Entry, Version
from memdesk.core.timeline.views import searched_text
from memdesk.core.timeline.wire import Json, entry_json, version_json

FORK_KEY = "fork:"
_FIELDS = (
    *(
        (name,)
        for name in ("title", "summary", "status", "sources", "memories", "revisions", "supersedes", "tags")
    ),
    ("occurred_at_ms", "occurred_text"),
)


@dataclass(frozen=True, slots=True)
class Fork:
    """`heads` differ in content. Of more than two, the first two are compared."""

    history: Sequence[Version]

    @property
    def last(self) -> Version:
        return self.history[-1]

    @property
    def entry(self) -> str:
        return self.last.entry.id

    @property
    def heads(self) -> list[Version]:
        return [version for version in self.history if version.id in self.last.heads]

    @property
    def comparison(self) -> Comparison:
        return compare(self.heads[0].recorded, self.heads[1].recorded)

    @property
    def merged(self) -> Entry | None:
        """With every side's changes, if no two sides changed one field in different ways."""
        if not (base := self._base()):
            return None
        merged = base.entry
        for names in _FIELDS:
            then = [getattr(base.entry, name) for name in names]
            sides = {tuple(getattr(head.entry, name) for name in names) for head in self.heads} - {
                tuple(then)
            }
            if len(sides) > 1:
                return None
            merged = replace(merged, **dict(zip(names, sides.pop() if sides else then, strict=True)))
        return merged

    def _base(self) -> Version | None:
        """The last version that every head follows."""
        lines = [{head.id} for head in self.heads]
        for version in reversed(self.history):
            if all(version.id in line for line in lines):
                return version
            for line in lines:
                line.update(version.parents if version.id in line else ())
        return None

    @property
    def words(self) -> str:
        return " ".join(f"fork {head.author} {searched_text(head.entry)}" for head in self.heads)

    def head(self, id: str) -> Version:
        """By its id, or by the start of it."""
        found = [head for head in self.heads if id.strip() and head.id.startswith(id.strip().lower())]
        if len(found) != 1:
            choices = " or ".join(head.short_id for head in self.heads)
            raise Refused(f"{id} does not name one head of {self.entry}; keep {choices}")
        return found[0]

    def json(self, project: str) -> Json:
        heads = [version_json(head, project) for head in self.heads]
        order, reason = self.comparison.order, self.comparison.reason
        merged = entry_json(self.merged) if self.merged else None
        return {"entry": self.entry, "heads": heads, "order": order, "reason": reason, "merged": merged}
