from collections.abc import Iterator

from memdesk.core.formats import roles
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair
from memdesk.core.health.rule import Hit, Rule
from memdesk.store.review.parts import ReviewParts


def _update_entries(repair: Repair[ReviewParts]) -> None:
    if change := repair.store.outdated_entries.updated_entries(repair.findings):
        repair.timeline.append(change)


def _update_records(repair: Repair[ReviewParts]) -> None:
    repair.store.outdated_entries.update_records(repair.draft, repair.findings)


UPDATE_ENTRY = Fix(
    "update-entry", "give the entry the record's status", "restate the entry of {}", "record", _update_entries
)
UPDATE_RECORD = Fix(
    "update-record", "give the record the entry's status", "restate {}", "record", _update_records
)


def differing_status(store: ReviewParts) -> Iterator[Hit]:
    """The usual fix follows the side that moved: the entry, if the record has its previous status."""
    for record, status, history in store.outdated_entries.all() if store.index.files(roles.RECORD) else ():
        entry = history[-1].entry
        earlier = [version.entry.status for version in history if version.entry.status is not entry.status]
        fixes = (UPDATE_ENTRY, UPDATE_RECORD)[:: -1 if earlier[-1:] == [status] else 1]
        message = f"this record stands as {status}, but its timeline entry {entry.id} is {entry.status}"
        yield Hit(
            record.path, record.line, message, record, fixes, entry.id, detail=f"{status} {entry.status}"
        )


RULE = Rule(
    code="timeline-behind",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="An adopted decision record and its timeline entry differ in status.",
    explanation="One of the two was changed, and the other was not.",
    title=("record and its entry differ in status", "records and their entries differ in status"),
    fixes=(UPDATE_ENTRY, UPDATE_RECORD),
    in_project=differing_status,
)
