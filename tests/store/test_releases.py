"""What each release wrote and printed, as `releases/record.py` recorded it, must hold in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.releases.project import (
    EDITOR,
    PROJECT,
    REJECTED,
    STAGE,
    answers,
    lay_out,
    put,
    texts,
    undo_all,
)

RELEASES = sorted(path.parent for path in Path(__file__).with_name("releases").glob("*/store.sql"))
SHARING = [release for release in RELEASES if (release / "answers-teammate.json").exists()]
# Words for people, a rank, and the size of the audit's prompts: these must be there, but may improve.
FREE = ("message", "reason", "order_reason", "suggest_reason", "score", "packets", "chars")
RANKED = ("check", "check --hidden", "conflicts list")

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
every_release_that_shares = pytest.mark.parametrize("release", SHARING, ids=lambda folder: folder.name)


def recorded(release, name):
    return (release / name).read_text(encoding="utf-8")


@pytest.fixture
def files(release, root):
    """Lays out the release's project, with its commits, and gives the recorded files."""
    found = json.loads(recorded(release, "files.json"))
    lay_out(root, found.get("commits", {}))
    put(root, dict.fromkeys(texts(root)) | found["last"])
    return found


@pytest.fixture
def store(release, files, ws, root):
    script = recorded(release, "store.sql").replace("{root}", str(root)).replace("{key}", ws.root.key)
    with closing(sqlite3.connect(ws.places.durable)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.executescript(script)


def known(new, old):
    """`new` without the keys that `old` lacks, and with `old`'s value for whatever is free to change."""
    if isinstance(old, dict) and isinstance(new, dict):
        if isinstance(old.get("fixes"), list) and isinstance(
            new.get("fixes"), list
        ):  # a finding may gain some
            new = new | {"fixes": [fix for fix in new["fixes"] if fix in old["fixes"]]}
        free = {key for key in FREE if key in old and type(new.get(key)) is type(old[key])}
        return {key: old[key] if key in free else known(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [*map(known, new, old), *new[len(old) :]]
    return new


def assert_holds(new, old, what=""):
    """As text, since Python takes `True` for 1."""
    assert json.dumps(known(new, old), indent=1) == json.dumps(old, indent=1), what


def unranked(items):
    return sorted(items, key=lambda item: [str(item.get(key)) for key in ("code", "path", "line", "id")])


def assert_answers(release, name, root):
    codes = json.loads(recorded(release, "codes.json"))
    before = json.loads(recorded(release, name))
    for command, answer in answers(root, before).items():
        assert answer["exit"] == before[command]["exit"], f"{command}: {answer}"
        new, old = (still_due(release, command, each["json"]) for each in (answer, before[command]))
        if command.startswith("check"):
            new = [finding for finding in new if finding["code"] in codes]
        assert_holds(*(map(unranked, (new, old)) if command in RANKED else (new, old)), command)


def still_due(release, command, found):
    """Since 0.1.0, evidence dates what has no time."""
    if release.name == "0.1.0" and command.startswith("list --as-of"):
        return [memory for memory in found if memory["written"]]
    if release.name == "0.1.0" and command == "check":
        return [finding for finding in found if finding["code"] != "unstamped"]
    if command.startswith("check"):  # `stamp` was offered where git could not supply one
        return [finding | {"fixes": []} if finding["code"] == "unstamped" else finding for finding in found]
    return found


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    "new", [{}, {"a": [1]}, {"a": [2, 1]}, {"a": [1, 2, 3]}, {"a": [True, 2]}, {"a": None}, [1, 2]]
)
def test_a_new_key_passes_but_no_lost_added_changed_or_moved_value(new):
    assert_holds({"a": [1, 2], "b": 4, "message": "new"}, {"a": [1, 2], "message": "old"})
    with pytest.raises(AssertionError):
        assert_holds(new, {"a": [1, 2]})


@every_release
def test_every_read_command_still_gives_what_it_gave(release, files, store, run, root):
    assert_answers(release, "answers.json", root)
    assert_holds(lines(run("timeline", "export", *PROJECT).out), lines(recorded(release, "export.jsonl")))
    assert texts(root) == files["last"]


@every_release_that_shares
def test_a_teammate_without_the_store_gets_what_was_shared(release, files, root):
    assert_answers(release, "answers-teammate.json", root)


@every_release_that_shares
def test_the_store_keeps_its_own_on_a_branch_without_the_shared_folder(release, store, root):
    shutil.rmtree(root / ".memdesk")
    assert_answers(release, "answers-unshared.json", root)


@every_release
def test_no_released_migration_was_edited(store, ws, run, scratch, monkeypatch):
    def schema(path):
        assert run("scan").code == 0
        with closing(sqlite3.connect(path)) as db:
            return set(db.execute("SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%sqlite_%'"))

    migrated = schema(ws.places.durable)
    monkeypatch.setenv("MEMDESK_HOME", str(scratch / "fresh"))
    assert migrated == schema(scratch / "fresh/memdesk.db")


@every_release
def test_the_stores_sessions_dismissals_journal_and_versions_still_work(release, files, store, run, root):
    def duplicates():
        return len(run("conflicts", "list", "--kind", "duplicate", "--json").json)

    assert run(*STAGE, "--into", root / "notes", "--json").json["count"] == 1
    assert duplicates() == 0
    undo_all(root)
    assert {name: text for name, text in texts(root).items() if ".memdesk/" not in name} == files["unwritten"]
    assert duplicates() > 0
    if release in SHARING:
        assert_answers(release, "answers-undone.json", root)
    assert run("restore", "notes/editor.md").code == 0
    assert texts(root)["notes/editor.md"] == EDITOR


@every_release_that_shares
def test_a_rejected_proposal_stays_rejected_and_a_waiting_one_applies(store, run, root):
    again = run(*REJECTED)
    assert again.code == 1 and "rejected" in again.err
    (edit,) = (found for found in run("proposals", "list", "--json").json if found["action"] == "edit")
    assert run("proposals", "apply", edit["id"]).code == 0
    assert "Pat walks to work." in texts(root)["notes/diet.md"]


@every_release
def test_an_export_imports_whole(release, run):
    assert run("timeline", "import", release / "export.jsonl", *PROJECT).code == 0
    assert_holds(lines(run("timeline", "export", *PROJECT).out), lines(recorded(release, "export.jsonl")))
