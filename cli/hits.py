"""The hits of a search as JSON."""

from memdesk.cli.shapes import memory_json
from memdesk.core.memory import Memory
from memdesk.core.recall.ranking import Hit
from memdesk.core.timeline.model import Entry
from memdesk.store.recall.lookup import ENTRY, MEMORY
from memdesk.store.recall.search import TIMELINE


def hit_json(hit: Hit) -> dict[str, object]:
    found, match = hit.found, hit.match
    shape = memory_json(found) if isinstance(found, Memory) else _entry_json(found.entry)
    return shape | {
        "kind": MEMORY if isinstance(found, Memory) else ENTRY,
        "snippet": match.snippet,
        "match_line": match.line or None,
        "section": match.section or None,
        "section_id": f"{shape['path']}#{match.slug}" if match.slug else None,
        "doubts": list(hit.doubts),
    }


def _entry_json(entry: Entry) -> dict[str, object]:
    """With a memory's keys, so that a script that reads them need not tell the two apart."""
    return {
        **dict.fromkeys(("path", "line", "revised", "known", "type", "agent")),
        "id": entry.id,
        "format": TIMELINE,
        "title": entry.title,
        "text": entry.summary,
        "status": entry.status.value,
        "written": entry.occurred.text,
        "sources": list(entry.sources),
        "headings": [],
    }
