"""What an agent sent and what memdesk says, each in one shape."""

import json
import re
from pathlib import Path

from click.testing import CliRunner

from memdesk.cli.main import main
from memdesk.store.files.claude import slug_folder
from memdesk.store.workspace import Workspace
from tests.benchmarks.conformance.projects import SOURCE

KINDS = {"start": "at the start", "listed": "listed", "scoped": f"arrives with {SOURCE}"}
# The words that agents put around each file, and their lists of the project's files.
_FRAMES = re.compile(
    r"^Contents of /.*:\n\n|^--- (?:End of )?Context from: .*\n|^Instructions from: .*\n|^- `r\d+` = .*\n"
    r"|<!-- (?:Imported from|End of import from|Import failed): .*? -->|^[│├└ ]*[├└]───.*\n|^\?\? .*\n"
    r"|^# Contextual Instructions [\s\S]*?<loaded_context>",
    re.M,
)


def observed(sample, sent, empty):
    """`empty` is what the agent sends in a project with one short file."""
    first, last = (_FRAMES.sub("", sent[which]) for which in ("first", "last"))
    start = [path for path, mark in sample.marks.items() if mark in first]
    return {
        "start": start,
        "listed": [path for path, name in sample.names.items() if name in first and path not in start],
        "scoped": [path for path, mark in sample.marks.items() if mark in last and path not in start],
        "chars": len(first) - len(_FRAMES.sub("", empty["first"])),
    }


def place(name, root, home):
    if name.startswith("MEMORY/"):
        return slug_folder(root) / name.removeprefix("MEMORY/")
    return Path(home, name[2:]) if name.startswith("~/") else (root / name).resolve()


def predicted(sample, root, home):
    """HOME must be `home`."""
    said = CliRunner().invoke(main, ["context", "--agent", sample.agent, "--json", "--root", str(root)])
    rows = json.loads(said.stdout)
    ws = Workspace(root)
    scoped = [p.path for p in ws.contexts.all(sample.agent)[0].parts if p.globs and p.globs.matches(SOURCE)]
    ws.close()

    def names(paths):
        real = {(root / path).resolve() for path in paths}
        return [name for name in sample.marks if place(name, root, home).resolve() in real]

    always = [row for row in rows if row["loads"] == "always"]
    return {
        "start": names(row["path"] for row in always),
        "listed": names(row["path"] for row in rows if row["listed"]),
        "scoped": names(scoped),
        "chars": sum(row["chars"] - row["cut"] for row in always),
    }


def disagreements(real, ours):
    return [
        f"{path}: {words}, says {'the agent' if path in real[kind] else 'memdesk'} alone"
        for kind, words in KINDS.items()
        for path in sorted(set(real[kind]).symmetric_difference(ours[kind]))
    ]


def size_error(real, ours):
    return abs(ours["chars"] - real["chars"]) / real["chars"]
