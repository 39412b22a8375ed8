import json

import pytest

from memdesk.cli import timeline_upkeep
from tests.support import commit, git, tree


@pytest.fixture
def timeline(run, monkeypatch):
    monkeypatch.delenv("MEMDESK_DEBUG")
    return lambda *args, **options: run("timeline", *args, **options)


@pytest.fixture
def add(timeline):
    def add_entry(id, *more):
        fields = ("--title", f"Title {id}", "--summary", f"Why {id}.", "--occurred", "2026-03-02")
        return timeline("add", id, *fields, *more, "--json")

    return add_entry


def entries(timeline, *args):
    return timeline("list", "--json", *args).json["entries"]


def test_the_timeline_needs_no_layout_and_writes_nothing_in_the_folder(timeline, add, root):
    assert (timeline("list").code, entries(timeline)) == (0, [])
    receipt = add("a", "--tag", "db").json
    assert (receipt["write"], receipt["entry"]["version"], receipt["entry"]["occurred"]) == (
        "recorded",
        1,
        "2026-03-02",
    )
    assert add("a", "--tag", "db").json == receipt | {"write": "already_recorded"}
    assert (entries(timeline), tree(root)) == ([receipt["entry"]], {})


def test_an_edit_changes_only_the_named_fields_and_undo_takes_it_back(timeline, add, run):
    first = add("a", "--tag", "db").json["entry"]
    second = timeline("edit", "a", "--status", "reverted", "--tag", "", "--json").json["entry"]
    assert second == first | {"status": "reverted", "tags": [], "version": 2}
    stale = timeline("edit", "a", "--title", "Late", "--expected-version", 1)
    assert stale.code == 1 and "is at version 2, not 1" in stale.err
    assert timeline("edit", "a", "--status", "reverted", "--tag", "", "--expected-version", 1).code == 0
    assert run("undo").code == 0
    assert timeline("history", "a", "--json").json["entries"] == [first, second, first | {"version": 3}]


def test_a_list_marks_uncertain_neighbours_and_shows_escapes_as_text(timeline, add):
    add("a", "--summary", "\x1b[2J[/]")
    add("b", "--occurred", "2026-03-02T09:00:00Z")
    add("c", "--occurred", "2026-03-03")
    assert [line[0] for line in timeline("list").out.splitlines()] == ["?", "?", " "]
    assert "␛[2J[/]" in timeline("history", "a").out
    cursor = timeline("list", "--limit", 2, "--order", "desc", "--json").json["next_cursor"]
    assert [entry["entry"] for entry in entries(timeline, "--order", "desc", "--cursor", cursor)] == ["a"]


def test_a_dry_run_shows_the_change_and_makes_none(timeline, add):
    add("a", "--source", timeline("capture", "s", "--content", "Evidence.", "--json").json["source"])
    add("b")
    before = timeline("list", "--json").json
    for args, expected in [
        (("add", "--title", "New", "--summary", "Why."), "+title: New"),
        (("edit", "a", "--title", "Other"), "-title: Title a"),
        (("capture", "t", "--content", "More."), "+More."),
        (("supersede", "a", "b"), "+status: superseded"),
        (("purge", "s", "--yes"), "entry a"),
    ]:
        assert expected in timeline(*args, "--dry-run").out
    assert timeline("edit", "a", "--title", "Other", "--dry-run", "--json").json["entry"]["version"] == 2
    assert timeline("list", "--json").json == before


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (("history", "nothing"), 1, "no entry nothing"),
        (("edit", "nothing", "--title", "x"), 1, "no entry nothing"),
        (("add", "--title", "x"), 2, "--summary"),
        (("add", "--title", "x", "--summary", " "), 1, "summary must not be blank"),
        (("add", "--title", "x", "--summary", "y", "--occurred", "05/08/2026"), 1, "could be"),
        (("add", "--title", "x", "--summary", "y", "--source", "nothing"), 1, "unknown source"),
        (("list", "--cursor", "?"), 2, "cursor"),
        (("purge", "nothing", "--yes"), 1, "unknown source"),
        (("adopt",), 2, "--under"),
        (("adopt", "--under", "nowhere"), 1, "no decision stands in nowhere"),
        (("move",), 1, "no timeline under"),
    ],
)
def test_a_mistake_names_its_cause(timeline, args, code, cause):
    result = timeline(*args)
    assert (result.code, result.out) == (code, "") and cause in result.err


def test_after_a_purge_the_marker_is_in_no_byte_of_the_store(timeline, add, run, ws, scratch):
    ws.timeline.count()  # an open workbench keeps the WAL from being removed on exit
    timeline("capture", "s", "--content", "filler " * 900 + "quokka", "--origin", "quokka chat")
    timeline("add", "--title", "Quokka key", "--summary", "It is quokka.", "--source", "s", "--tag", "quokka")
    run("undo")
    timeline("edit", "2026-09-quokka-key", "--title", "Clean", "--summary", "Clean.", "--source", "")
    add("other")

    def holding():
        return [name for name, data in tree(scratch / "store").items() if b"quokka" in data.lower()]

    unconfirmed = timeline("purge", "s")
    assert unconfirmed.code == 1 and "--yes" in unconfirmed.err and holding()
    assert timeline("purge", "s", "--yes", "--json").json == {"sources": 1, "timeline_entries": 1}
    assert holding() == []
    assert [entry["entry"] for entry in entries(timeline)] == ["other"]


def test_govuk_records_come_over_in_one_action_and_survive_export(timeline, corpus, scratch, monkeypatch):
    corpus("adr/govuk-aws")
    assert len(timeline("uncovered", "--json").json) == 38
    unasked = timeline("adopt", "--under", ".")
    assert unasked.code == 1 and "--status" in unasked.err and entries(timeline) == []
    monkeypatch.setattr(timeline_upkeep, "interactive", lambda run: True)
    adopted = timeline("adopt", "--under", ".", input="adopted\n")
    assert adopted.code == 0 and adopted.err.count("Which applies?") == 1
    assert "0003" in adopted.err and '"Partly superseded"' in adopted.err

    listed = entries(timeline)
    by_number = {entry["sources"][0].removeprefix("decision:")[:4]: entry for entry in listed}
    assert len(by_number) == 38 and timeline("uncovered", "--json").json == []
    assert {len(entry["occurred"]) for entry in listed} == {len("2017-06-30")}
    assert (by_number["0004"]["status"], by_number["0004"]["occurred"]) == ("superseded", "2017-07-14")
    assert by_number["0015"]["supersedes"] == by_number["0004"]["entry"]
    assert f"Superseded by: {by_number['0015']['entry']}" in timeline("export", "--format", "markdown").out

    exported = timeline("export").out
    monkeypatch.setenv("MEMDESK_HOME", str(scratch / "empty"))
    assert entries(timeline) == [] and timeline("import", "-", input=exported).code == 0
    assert (entries(timeline), timeline("export").out) == (listed, exported)


@pytest.fixture
def exported(timeline, add):
    add("a", "--summary", "Line\u2028separator, 数据")
    timeline("edit", "a", "--title", "Second")
    add("b", "--supersedes", "a")
    return timeline("export").out


def test_import_is_idempotent_extends_a_history_and_refuses_one_that_diverges(timeline, exported):
    def into_copy(text):
        return timeline("import", "-", "--project", "copy", input=text)

    assert into_copy("\ufeff" + exported.replace("\n", "\r\n") + "\r\n").code == 0
    assert "Already imported" in into_copy(exported.encode("utf-16")).out
    timeline("edit", "b", "--title", "Ahead")
    assert "1 version and 0 sources" in into_copy(timeline("export").out).out
    assert "Already imported" in into_copy(exported).out
    timeline("edit", "a", "--title", "Newer")
    timeline("edit", "b", "--title", "Ours")
    timeline("edit", "b", "--title", "Theirs", "--project", "copy")
    before = entries(timeline, "--project", "copy")
    refused = into_copy(timeline("export").out)
    assert refused.code == 1 and "entry b diverges at version 3" in refused.err
    assert entries(timeline, "--project", "copy") == before


def test_an_import_that_is_cut_short_or_invalid_changes_nothing(timeline, exported, scratch):
    lines = exported.split("\n")[:-1]

    def changed(index, **fields):
        return [*lines[:index], json.dumps(json.loads(lines[index]) | fields), *lines[index + 1 :]]

    damaged = [lines[:end] for end in range(len(lines))] + [
        lines[:at] + lines[at + 1 :] for at in range(len(lines))
    ]
    damaged += [
        lines * 2,
        ["[" * 100_000],
        changed(0, format=2),
        changed(1, kind="x"),
        changed(1, content="\ud800"),
    ]
    for fields in (
        {"title": ""},
        {"version": 2},
        {"owner": "x"},
        {"sources": ["x"]},
        {"occurred": "2026-03-03"},
    ):
        damaged.append(changed(3, **fields))
    file, data = scratch / "cut.jsonl", exported.encode()
    for content in [
        *("\n".join(some).encode() for some in damaged),
        data[:-9],
        data[: data.index("数".encode()) + 1],
    ]:
        file.write_bytes(content)
        result = timeline("import", file, "--project", "copy")
        assert result.code == 1 and f"{file}:" in result.err and "othing was imported" in result.err
    page = timeline("list", "--json", "--project", "copy").json
    assert page["entries"] == page["uncovered_decisions"] == []


def test_a_project_that_gains_a_remote_takes_its_timeline_along(timeline, add, run, root):
    commit(root)
    add("a")
    timeline("capture", "s", "--content", "Not yet cited.")
    timeline("edit", "a", "--title", "Second")
    before = timeline("export").out
    git(root, "remote", "add", "origin", "git@example.invalid:shop/api.git")
    assert timeline("move", "--dry-run").code == 0 and entries(timeline) == []
    assert timeline("move", "--json").json["to"] == "repo:example.invalid/shop/api"
    assert (timeline("export").out, entries(timeline, "--project", f"path:{root}")) == (before, [])
    assert [source["source"] for source in timeline("uncovered", "--json").json] == ["s"]
    assert run("undo").code == 0 and entries(timeline)[0]["title"] == "Title a"


def test_forgetting_a_memory_takes_the_entry_made_from_it_and_no_other(timeline, add, run, write, scratch):
    record = (
        "# {0}\n\nDate: 2026-03-02\n\nStatus: Accepted\n\n## Decision\n\nThe service signs in with {0}.\n"
    )
    write({"adr/1-key.md": record.format("quokka"), "adr/11-key.md": record.format("certificates")})
    timeline("adopt", "--under", "adr")
    assert run("forget", "adr/1-key.md", "--yes").code == 0
    assert [entry["title"] for entry in entries(timeline)] == ["certificates"]
    assert [name for name, data in tree(scratch / "store").items() if b"quokka" in data] == []


def test_purge_leaves_no_id_that_spells_out_the_title(run, scratch):
    run("timeline", "add", "--title", "zqxmarker", "--summary", "One.", "--status", "superseded")
    (old,) = run("timeline", "list", "--json").json["entries"]
    run("timeline", "add", "heir", "--title", "Heir", "--summary", "Two.", "--supersedes", old["entry"])
    run("timeline", "add", "other", "--title", "Other", "--summary", "Three.")
    run("timeline", "supersede", old["entry"], "other")
    assert run("timeline", "purge", *old["sources"], "--yes").code == 0
    assert [e["supersedes"] for e in run("timeline", "list", "--json").json["entries"]] == ["(purged)"] * 2
    assert not any(b"zqxmarker" in f.read_bytes() for f in (scratch / "store").rglob("*") if f.is_file())
    assert run("timeline", "edit", "heir", "--tag", "kept").code == 0


def test_the_content_cap_setting_bounds_a_summary(run, write):
    write({".memdesk.toml": "content_cap = 20\n"})
    assert run("timeline", "add", "a", "--title", "T", "--summary", "x" * 20).code == 0
    refused = run("timeline", "add", "b", "--title", "T", "--summary", "x" * 21)
    assert (refused.code, "20" in refused.err) == (1, True)


def test_a_summary_shaped_like_a_credential_draws_a_warning(run):
    outcome = run("timeline", "add", "--title", "T", "--summary", "Use AKIA" + "A1B2" * 4)
    assert (outcome.code, "looks like it holds a credential" in outcome.err) == (0, True)


def test_a_note_and_a_section_marked_as_decisions_are_uncovered(run, write):
    index = "- [A](a.md)\n- [B](b.md)\n\n## Decision: daily files\n\nHourly ones were too small.\n"
    write({"MEMORY.md": index, "a.md": "---\ntype: decision\n---\nUse Parquet.\n", "b.md": "Plain.\n"})
    previews = [source["preview"] for source in run("timeline", "uncovered", "--json").json]
    assert len(previews) == 2
    assert all(any(words in preview for preview in previews) for words in ("Use Parquet.", "too small"))


def test_a_successors_number_that_two_records_share_is_a_question(run, write):
    record = "# {}\n\nDate: 2026-01-02\n\n## Status\n\n{}\n"
    statuses = {"0001-old": "Superseded by 0002", "0002-sqs": "Accepted", "0002-redis": "Accepted"}
    write({f"adr/{name}.md": record.format(name[5:], status) for name, status in statuses.items()})
    others = ("0002-sqs.fr", "0002a-notes", "2026-01-02-a", "2026-03-04-b", "20260102-a", "20260102-b")
    write({f"more/adr/{name}.md": record.format(name, "Accepted") for name in ("0002-sqs", *others)})
    found = [(f["path"], f["level"]) for f in run("check", "--json").json if f["code"] == "duplicate-id"]
    assert found == [("adr/0002-sqs.md", "warning")]
    asked = run("timeline", "adopt", "--under", "adr")
    assert asked.code == 1 and "which adr/0002-redis.md and adr/0002-sqs.md share" in asked.err
    assert run("timeline", "adopt", "--under", "adr", "--successor", "adr/0002-sqs.md").code == 0
    listed = run("timeline", "list", "--json").json["entries"]
    assert {e["title"]: e["supersedes"] for e in listed} == {"old": None, "redis": None, "sqs": "2026-01-old"}
