import json
import sqlite3
import zlib
from contextlib import closing

import pytest

from memdesk.core.formats import registry
from memdesk.core.formats.base import Format
from memdesk.core.memory import Memory, MemoryFile, Reading
from memdesk.core.plan import Mark, Plan
from memdesk.store.index import looking
from tests.layers import fact, layer
from tests.support import tree

MARKER = "zebrafinch"
SECRET = f"The staging password is {MARKER} until June."
NOTE = f"---\nname: Staging login {MARKER}\ndescription: How to get in\n---\n\n{SECRET}\n"


@pytest.fixture
def traces(scratch):
    """The store's files that hold the marker: in their name, their bytes or a compressed text."""

    def find():
        store = tree(scratch / "store")
        with closing(sqlite3.connect(scratch / "store" / "memdesk.db")) as db:
            store["saved texts"] = b"".join(
                zlib.decompress(data) for (data,) in db.execute("SELECT data FROM contents")
            )
        return [name for name, data in store.items() if MARKER.encode() in name.encode() + data.lower()]

    return find


@pytest.fixture
def forget(run, root, traces):
    def forget_and_check(id):
        assert traces()
        outcome = run("forget", id, "--yes")
        assert outcome.code == 0 and "git history still has" in outcome.out
        assert traces() == []
        for operation in run("journal", "--json").json:
            run("undo", operation["number"])
        assert run("restore", id).code != 0
        assert MARKER not in str(tree(root)) and traces() == []

    return forget_and_check


def id_of(run, word=MARKER):
    return run("search", word, "--json").json[0]["id"]


def test_an_entry_goes_with_every_earlier_wording_and_its_neighbour_keeps_its_history(run, write, forget):
    for secret, other in ((SECRET, "tabs"), (SECRET.replace("June", "July"), "spaces")):
        write({"MEMORY.md": f"- {secret}\n- Indent with {other} everywhere.\n"}), run("scan")
    id = id_of(run)
    run("edit", id, "--text", "Ask the operator for access."), run("conflicts", "list")
    forget(id)
    versions = run("history", id_of(run, "indent"), "--json").json
    assert [version["text"].split()[2] for version in versions] == ["tabs", "spaces"]


def test_a_note_goes_with_its_name_its_index_lines_and_other_roots_indexes(run, ws, root, write, forget):
    path = f"memory/login_{MARKER}.md"
    for hook in ("first", "second"):
        index = f"- [Login](login_{MARKER}.md) — {hook}\n- [Other](other.md)\n"
        write({"memory/MEMORY.md": index, path: NOTE, "memory/other.md": "Unrelated."}), run("scan")
    run("scan", at=root / "memory"), run("conflicts", "mark", path, "memory/other.md", "--reason", "test")
    ws.scanner.scan()  # a workbench that stays open keeps the WAL alive
    forget(path)
    assert tree(root) == {"memory/MEMORY.md": b"- [Other](other.md)\n", "memory/other.md": b"Unrelated."}


def test_an_archived_fact_goes_from_the_archives_index_and_the_timeline(run, write, forget):
    id = f"login-{MARKER}"
    write(layer(fact(id, SECRET.replace(" is ", "\n  is ")), fact("other-fact")))
    quoting = "--title", "Rotate", "--summary", f"Because: {SECRET}", "--memory", id
    assert run("timeline", "add", "quoting", *quoting).code == 0
    assert (
        run("timeline", "add", "linking", "--title", "Audit", "--summary", "Yearly.", "--memory", id).code
        == 0
    )
    run("archive", id, "--force")
    forget(id)
    assert "linking" in run("timeline", "export").out


def test_a_promoted_memory_goes_from_old_copies_of_the_staging_file(run, write, forget):
    write({"staging.md": "# Memory Staging\n"})
    for session in ("s1", "s2"):
        staged = run("staging", "add", SECRET, "--type", "project", "--session", session, "--json").json
    run("staging", "promote", staged["id"], "--text", f"Staging password: {MARKER}, until June.")
    forget(id_of(run))


def test_a_memory_that_an_agent_already_deleted_can_be_forgotten(run, root, write, forget):
    write({"MEMORY.md": "- [Login](login.md) — " + MARKER + "\n- Stays.\n", "login.md": NOTE}), run("scan")
    (root / "login.md").unlink()
    forget("login.md")
    assert run("changes", "--json").json == []


def test_backups_and_rescued_files_are_cleaned(run, ws, root, write, forget):
    write({"MEMORY.md": f"- {SECRET}\n- Indent with tabs.\n"})
    with (root / "MEMORY.md").open("a") as rival:
        run("edit", id_of(run, "indent"), "--text", "Indent with spaces.")
        rival.write("- A late line.\n")
    ws.durable.db.execute("VACUUM INTO ?", [f"{ws.places.durable}.backup-1"])
    forget(id_of(run))
    assert [path.read_text() for path in ws.displaced.rescued()] == ["- Indent with tabs.\n- A late line.\n"]


def test_a_quotation_in_an_old_version_of_another_note_is_blanked(run, write, forget):
    write({"MEMORY.md": "", "login.md": NOTE, "other.md": f"Deploys. {SECRET} Then push.\n"}), run("scan")
    write({"other.md": "Deploys.\n"})
    forget("login.md")
    assert run("history", "other.md", "--json").json[0]["text"] == "Deploys. forgotten Then push."


def test_text_that_still_stands_in_another_file_is_named_and_left(run, root, write):
    write({"MEMORY.md": "", "login.md": NOTE, "other.md": f"Deploys.\n{SECRET}\n"})
    assert "also stand in other.md:2" in run("forget", "login.md", "--yes").out
    assert SECRET in run("history", "other.md").out and run("changes", "--json").json == []


def test_operations_on_other_files_can_still_be_undone(run, root, write):
    write({"MEMORY.md": "", "login.md": NOTE, "other.md": "Deploys.\n"})
    run("edit", "other.md", "--text", "Releases.", "--minor"), run("forget", "login.md", "--yes")
    assert "operation 2 is final, so this takes back operation 1" in run("undo").err
    assert (root / "other.md").read_text() == "Deploys.\n"
    assert run("undo").code == 1 and "cannot be undone" in run("undo", 2).err


@pytest.mark.parametrize(("flags", "code"), [((), 1), (("--dry-run",), 0), (("--dry-run", "--yes"), 0)])
def test_nothing_is_erased_unconfirmed_or_in_a_dry_run(run, root, write, flags, code):
    write({"MEMORY.md": "", "login.md": NOTE})
    outcome = run("forget", "login.md", *flags)
    assert outcome.code == code and "erases login.md and its 1 version" in outcome.err
    assert (root / "login.md").read_text() == NOTE


@pytest.mark.parametrize("rejected", [False, True])
def test_a_staged_candidate_can_be_forgotten_even_once_rejected(run, write, forget, rejected):
    write({"staging.md": "# Memory Staging\n"})
    id = run("staging", "add", SECRET, "--type", "project", "--session", "s1", "--json").json["id"]
    if rejected:
        run("staging", "reject", id)
    forget(id)


def test_a_section_goes_with_its_heading(run, write, forget):
    write({"MEMORY.md": f"# Memory\n\n## {MARKER}\n\nAsk the operator first.\n\n## Style\n\n- Use tabs.\n"})
    forget(id_of(run, "operator"))


def test_a_removed_wording_that_shares_the_secret_is_named(run, write):
    write({"MEMORY.md": "- Deploy key: zqxmarker\n- Tabs, always\n"})
    old = run("search", "zqxmarker", "--json").json[0]["id"]
    write({"MEMORY.md": "- Credentials for shipping are zqxmarker, rotate monthly\n- Other\n"})
    new = run("search", "zqxmarker", "--json").json[0]["id"]
    assert f"until you forget them too: {old}\n" in run("forget", new, "--yes").out
    assert run("forget", old, "--yes").code == 0 and "zqxmarker" not in run("changes").out


def test_a_scan_that_read_the_secret_before_it_was_forgotten_does_not_save_it(
    run, ws, write, traces, monkeypatch
):
    write({"MEMORY.md": f"- {SECRET}\n"})
    id = id_of(run)
    write({"MEMORY.md": f"- {SECRET}\n- Something else.\n"})
    read_file = looking.read_file

    def overtaken(*arguments):
        monkeypatch.setattr(looking, "read_file", read_file)
        assert run("forget", id, "--yes").code == 0
        return read_file(*arguments)

    monkeypatch.setattr(looking, "read_file", overtaken)
    ws.scanner.scan()
    assert traces() == []


def test_an_index_that_a_reader_keeps_from_being_scrubbed_is_named(run, write, scratch, monkeypatch):
    monkeypatch.setattr("memdesk.store.database.BUSY_SECONDS", 0.01)
    write({"MEMORY.md": f"- {SECRET}\n"})
    id = id_of(run)
    (index,) = (scratch / "store/cache").glob("index-*.db")
    with closing(sqlite3.connect(index)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM memories").fetchall()
        assert f"{index.name}: erased text stays" in run("forget", id, "--yes").err


def test_a_memory_whose_format_has_no_editor_is_refused(run, write, root, monkeypatch):
    def claim(tree):
        return [MemoryFile("lesson.md", "lesson", "")]

    def read(file, document, zone):
        return Reading((Memory("lesson", file, "", 0, len(document.lines), "Lesson", SECRET),))

    monkeypatch.setattr(registry, "FORMATS", (Format(claim, {"lesson": read}), *registry.FORMATS))
    write({"lesson.md": SECRET})
    outcome = run("forget", "lesson.md", "--yes")
    assert outcome.code == 1 and "has no way" in outcome.err and tree(root) == {"lesson.md": SECRET.encode()}


def test_what_the_index_derived_goes_too_and_is_derived_again(run, write, forget):
    ports = "- The API listens on port 8080.\n- The API listens on port 9090.\n"
    caches = f"- The {MARKER} cache holds 5 GB; see [it]({MARKER}.md).\n- The zoo cache holds 9 GB.\n"
    write({"MEMORY.md": ports + caches})
    secret, other = (run("search", word, "--json").json[0]["id"] for word in (MARKER, "zoo"))
    run("conflicts", "mark", secret, other, "--reason", f"{MARKER} differs")
    assert len(run("conflicts", "list", "--json").json) == 2 and MARKER in run("check").out
    forget(secret)
    assert len(run("conflicts", "list", "--json").json) == 1 and run("search", "zoo", "--json").json


RULE = "Run the tests before each release."


@pytest.mark.parametrize("body", [RULE, f"{SECRET}\n{RULE}"])
def test_an_entry_that_only_shares_a_sentence_is_listed_and_left(run, write, body):
    write({"MEMORY.md": "", "login.md": f"---\nname: Login\ntype: decision\ndate: 2026-01-02\n---\n{body}\n"})
    run("timeline", "add", "release", "--title", "Release weekly", "--summary", RULE)
    run("timeline", "edit", "release", "--tag", "process"), run("timeline", "adopt", "decision:login.md")
    preview = run("forget", "login.md", "--dry-run").err
    assert 'purges the timeline entry "Login"' in preview
    assert '"Release weekly" (release) has some of its words but is no copy of it, and stays' in preview
    run("forget", "login.md", "--yes")
    assert [entry["entry"] for entry in run("timeline", "list", "--json").json["entries"]] == ["release"]
    assert [v["summary"] for v in run("timeline", "history", "release", "--json").json["entries"]] == [
        RULE
    ] * 2


def test_an_entry_that_once_quoted_the_memory_goes_without_the_evidence_that_others_cite(run, write, forget):
    write({"MEMORY.md": "", "login.md": NOTE})
    run("timeline", "capture", "ci", "--content", "Harmless.")
    for entry, more in (("a", ["--summary", SECRET, "--memory", "login.md"]), ("b", ["--summary", "Other."])):
        run("timeline", "add", entry, "--title", "T", "--source", "ci", *more)
    run("timeline", "edit", "a", "--summary", "Cleaned.")
    forget("login.md")
    assert [(e["entry"], e["sources"]) for e in run("timeline", "list", "--json").json["entries"]] == [
        ("b", ["ci"])
    ]


def test_a_mark_that_quotes_only_a_few_of_its_words_goes_and_a_neighbours_stays(run, ws, write, traces):
    write({"MEMORY.md": f"- {SECRET}\n- Indent with tabs.\n"})
    id = id_of(run)
    for key, quote in (("a", "until June"), ("b", "with tabs")):
        value = json.dumps({"quote": quote, "reason": f"Retold: {MARKER * (key == 'a')}."})
        ws.writer.apply(Plan("checked", marks=(Mark("MEMORY.md", "checked", key, value),)))
    assert traces() and run("forget", id, "--yes").code == 0 and not traces()
    assert list(ws.marks.of("MEMORY.md", "checked")) == ["b"]
