"""A tool, apart from the protocol: its schema, and what every call goes through."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from memdesk.core.errors import Refused
from memdesk.core.text import clip
from memdesk.core.timeline import rules, schema
from memdesk.core.timeline.wire import Json, dumps
from memdesk.store.workspace import Workspace

RESULT_BYTES = 24_000
"""Claude Code warns at 10,000 tokens and stops at 25,000 (https://code.claude.com/docs/en/mcp)."""
_PROJECT = {"project": schema.text("As this tool's description ends.")}


def fitting(items: Iterable[Json], room: int = RESULT_BYTES) -> list[Json]:
    """The first items that a client takes in one result, and at least one."""
    taken: list[Json] = []
    for item in items:
        room -= len(dumps(item).encode())
        if room < 0 and taken:
            break
        taken.append(item)
    return taken


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    handler: Callable[[Workspace, Json], Json]
    required: Mapping[str, Json] = field(default_factory=dict)
    optional: Mapping[str, Json] = field(default_factory=dict)
    read_only: bool = False
    destructive: bool = False
    strict: bool = False
    """As Lambda Memory's four tools are: `project` is required, and bad arguments are a protocol error."""

    @cached_property
    def input_schema(self) -> Json:
        if self.strict:
            return schema.record({**_PROJECT, **self.required}, self.optional)
        return schema.record(self.required, {**self.optional, "project": {"type": "string"}})

    def call(self, ws: Workspace, arguments: Json) -> Json:
        """Raises Malformed for arguments of the wrong shape, and Refused for a broken rule."""
        given = {name: value for name, value in arguments.items() if value is not None}
        schema.checker(self.input_schema)(arguments if self.strict else given)
        project = given.pop("project", ws.root.project)
        if project != ws.root.project:
            rules.check_id("project", project)
            raise Refused(
                f"project {clip(project, 200)} is not authorized; this server serves {ws.root.project}"
            )
        ws.scanner.scan()
        if not self.read_only:
            ws.purges.apply_retention()
        return ws.scanner.repairing(lambda: self.handler(ws, given))
