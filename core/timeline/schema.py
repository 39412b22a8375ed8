"""The JSON Schemas of what comes from outside. They hold shapes only; bounds are in `rules`."""

from collections.abc import Callable, Iterable, Mapping

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from memdesk.core.errors import Malformed
from memdesk.core.text import clip
from memdesk.core.timeline.model import KINDS, OUTCOMES, EntryStatus
from memdesk.core.timeline.wire import Json


def text(description: str) -> Json:
    return {"type": "string", "description": description}


def texts(description: str) -> Json:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def choice(values: Iterable[str], description: str) -> Json:
    return text(description) | {"enum": [str(value) for value in values]}


def integer(description: str, **bounds: int) -> Json:
    return {"type": "integer", "description": description, **bounds}


def or_null(schema: Json) -> Json:
    return schema | {"type": [schema["type"], "null"]}


def record(required: Mapping[str, Json], optional: Mapping[str, Json]) -> Json:
    return {
        "type": "object",
        "properties": {**required, **optional},
        "required": list(required),
        "additionalProperties": False,
    }


def checker(schema: Json) -> Callable[[object], None]:
    validator = Draft202012Validator(schema)

    def check(data: object) -> None:
        if error := best_match(validator.iter_errors(data)):
            place = f"{error.absolute_path[0]}: " if error.absolute_path else ""
            # The message starts with the offending value, which may be of any size.
            value = repr(error.instance)
            raise Malformed(place + clip(error.message.replace(value, clip(value, 60), 1), 300))

    return check


SOURCE_FIELDS = {
    "source": text("A stable id of your choice, at most 512 bytes, such as session-42/choose-queue."),
    "kind": choice(KINDS, "What happened. A decision is listed as uncovered until an entry cites it."),
    "outcome": choice(OUTCOMES, "How it turned out, as far as you saw."),
    "origin": text("Where it came from: a conversation, file, commit or URL. At most 2,048 bytes."),
    "content": text("The evidence itself, within the content cap (8,192 bytes by default). No secrets."),
}
ENTRY_FIELDS = {
    "entry": text("A stable id, at most 512 bytes, such as 2026-03-export-format. Reuse it to edit."),
    "title": text("The decision in one line, at most 200 bytes."),
    "summary": text("What was decided and why, within the content cap (8,192 bytes by default)."),
    "occurred_at_ms": integer(
        "When it was decided, in Unix milliseconds: from 946684800000 to a day past now. "
        "In an edit, resend the same value unless it was wrong."
    ),
    "status": choice(
        EntryStatus,
        "proposed: not yet agreed. adopted: in force. superseded: replaced by another entry. "
        "reverted: undone, with nothing in its place. retracted: recorded in error.",
    ),
    "sources": texts("1 to 32 distinct ids, from memory_capture or uncovered_decisions."),
}
OPTIONAL_ENTRY_FIELDS = {
    "memories": texts("Up to 32 distinct ids of related memories, from memory_search."),
    "revisions": texts("Up to 32 distinct ids of saved versions of memories."),
    "supersedes": or_null(text("The id of the existing entry that this one replaces.")),
    "tags": texts("Up to 16 distinct tags, each matching ^[a-z0-9][a-z0-9._-]{0,63}$."),
}
