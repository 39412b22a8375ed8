"""An adopted decision record and its entry should have the same status."""

from memdesk.core.adoption import record_status
from memdesk.core.draft import Draft
from memdesk.core.errors import Refused
from memdesk.core.formats.records import RecordEditor, set_status
from memdesk.core.formats.registry import check_writable
from memdesk.core.memory import Memory, Status
from memdesk.core.timeline.model import EntryStatus

_WRITTEN_AS = {
    EntryStatus.ADOPTED: "Accepted",
    EntryStatus.PROPOSED: "Proposed",
    EntryStatus.SUPERSEDED: "Superseded",
    EntryStatus.REVERTED: "Deprecated",
}


def status_of(record: Memory) -> EntryStatus | None:
    """None where the record leaves it open. A successor that was added below "Accepted" counts."""
    said = record_status(record.get("status_text"))
    return said or (EntryStatus.SUPERSEDED if record.status is Status.SUPERSEDED else None)


def restate_record(draft: Draft, record: Memory, status: EntryStatus, successor: Memory | None) -> None:
    check_writable(record.file)
    if successor and status is EntryStatus.SUPERSEDED:
        written = RecordEditor().supersede(draft, record, successor)
    else:
        written = set_status(draft, record, lambda _: _WRITTEN_AS[status])
    if status_of(written) is not status:
        raise Refused(f"{record.place}: its status would not read back as {status}; edit it")
