"""Records what this release writes and prints, for every later one to be held against.

python -m tests.store.releases.record
"""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from memdesk import __version__
from memdesk.store.review.registry import all_rules
from tests.store.releases.project import COMMITS, answers, lay_out, output, texts, undo_all, use

READS = [
    *("list", "list --as-of 2026-04-01", "search shell", "show export-format", "show notes/shell.md"),
    *("compare 2026-08-05 2026-08-05T09:00Z", "refresh --check", "staging list", "proposals list"),
    *(
        "timeline uncovered",
        "timeline forks",
        "changes",
        "history notes/editor.md",
        "journal",
        "audit status",
    ),
]
DECISIONS = ["check", "check --hidden", "conflicts list", "timeline list", "timeline history export"]
"""These are also read by a teammate, without `.memdesk/`, and after undo."""


def dump(store, root):
    with closing(sqlite3.connect(store)) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        (key,) = db.execute("SELECT root FROM root_looks").fetchone()
        text = "\n".join([*db.iterdump(), f"PRAGMA user_version = {version};\n"])
    return text.replace(str(root), "{root}").replace(key, "{key}")


def record(scratch, folder):
    os.environ.update(dict.fromkeys(("HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"), str(scratch)))
    root, store = scratch / "project", scratch / "store"

    def answers_from(name, stored):
        os.environ["MEMDESK_HOME"] = str(scratch / name)
        if stored:
            shutil.copytree(store, scratch / name, ignore=shutil.ignore_patterns("cache"))
        return answers(root, DECISIONS)

    os.environ["MEMDESK_HOME"] = str(store)
    lay_out(root, COMMITS)
    unwritten = use(root)
    edited = json.loads(output(root, "search", "indent", "--json")[1])[0]["id"]
    last_write = json.loads(output(root, "journal", "--json")[1])[0]["number"]
    files = {
        "codes.json": sorted(all_rules()),
        "files.json": {"commits": COMMITS, "unwritten": unwritten, "last": texts(root)},
        "answers.json": answers(root, [*READS, *DECISIONS, f"history {edited}", f"journal {last_write}"]),
        "export.jsonl": output(root, "timeline", "export")[1],
        "store.sql": dump(store / "memdesk.db", root),
        "answers-teammate.json": answers_from("teammate", stored=False),
    }
    (root / ".memdesk").rename(scratch / "aside")
    files["answers-unshared.json"] = answers_from("unshared", stored=True)
    (scratch / "aside").rename(root / ".memdesk")
    os.environ["MEMDESK_HOME"] = str(store)
    undo_all(root)
    files["answers-undone.json"] = answers(root, DECISIONS[:3])
    folder.mkdir()  # a release is recorded once
    for name, data in files.items():
        text = data if isinstance(data, str) else json.dumps(data, indent=1) + "\n"
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        record(Path(scratch).resolve(), Path(__file__).with_name(__version__))
