import hashlib
import json
import re
from contextlib import closing
from datetime import timedelta

import pytest

from memdesk.cli.mcp.timeline_tools import CAPTURE, WRITE
from memdesk.core.sharing import files
from memdesk.core.timeline.model import Conflict
from memdesk.store.workspace import Workspace
from tests.cli.clones import Clone
from tests.support import git, tree

SECRET = "the vault opens with swordfish"
INDEX = "# Memory\n\n- [Gone](gone.md) — a note\n"


@pytest.fixture
def ann(tmp_path):
    return Clone(tmp_path, "ann")


@pytest.fixture
def bob(tmp_path, ann):
    """A clone made after ann shared one entry."""
    ann.write("memory/MEMORY.md", INDEX)
    ann.add("queue", "Use SQS.")
    ann("share")
    ann.commit()
    return Clone(tmp_path, "bob", ann)


@pytest.fixture
def fork(ann, bob):
    ann.edit("queue", "Use SQS, says ann.")
    bob.now += timedelta(hours=1)
    bob.edit("queue", "Use SQS, says bob.")
    ann.pull(bob)
    return ann("timeline", "forks", "--json").json[0]


def dangling(clone):
    return [finding for finding in clone.attempt("check", "--json").json if finding["code"] == "dangling"]


def test_share_is_previewed_and_undone_and_names_files_by_their_bytes(ann):
    ann.add("queue")
    ann("timeline", "capture", "aside", "--content", SECRET)
    unshared = ann.entries()
    assert "+++ b/.memdesk/versions/" in ann("share", "--dry-run").out
    assert tree(ann.root) == {}
    ann("share")
    for name, data in (ann.files("versions") | ann.files("sources")).items():
        assert hashlib.sha256(data).hexdigest()[:40] in name
        assert SECRET.encode() not in data
    assert ".memdesk/versions/{id}.json".format_map(ann.entries()["queue"]) in ann.files()
    assert "shared already" in ann("share").out
    ann("undo")
    assert not (ann.root / ".memdesk").exists()
    assert ann.entries() == unshared
    assert not {"id", "forked", "private"} & unshared["queue"].keys()


def test_share_names_a_credential_without_showing_it(ann):
    token = "ghp_" + "a1B2" * 9
    ann("timeline", "capture", "log", "--content", f"Pushed with {token}")
    ann.add("deploy", "Why.", "--source", "log")
    said = ann("share", "--dry-run").err
    assert "source log looks like it holds a credential (a GitHub token)" in said
    assert token not in said


def test_earlier_entries_stay_private_until_their_owner_shares(tmp_path, ann):
    ann.commit()
    bob = Clone(tmp_path, "bob", ann)
    bob.add("mine", SECRET)
    ann("share")
    bob.pull(ann)
    bob.edit("mine", f"{SECRET}!")
    bob.add("ours")
    assert {id: item.get("private") for id, item in bob.entries().items()} == {"mine": True, "ours": None}
    assert "Mine  (private)" in bob("timeline", "list").out
    assert not any(SECRET.encode() in data for data in bob.files().values())
    bob("share")
    ann.pull(bob)
    assert [version["summary"] for version in ann.history("mine")] == [SECRET, f"{SECRET}!"]


def test_a_checkout_shows_that_branchs_timeline(bob):
    git(bob.root, "switch", "-qc", "topic")
    bob.edit("queue", "Use Postgres.")
    bob.commit()
    git(bob.root, "switch", "-q", "main")
    assert (bob.entries()["queue"]["summary"], bob.entries()["queue"]["version"]) == ("Use SQS.", 1)


def test_a_fork_refuses_writes_until_it_is_settled_and_undo_reopens_it(ann, bob, fork):
    mine, theirs = fork["heads"]
    assert (mine["author"], theirs["author"], fork["order"]) == ("ann", "bob", "before")
    assert ann.entries()["queue"]["forked"] is True
    assert "Conflict: entry queue is forked" in ann.attempt("timeline", "edit", "queue", "--title", "X").err
    assert ann.attempt("timeline", "settle", "queue", "--keep", "zz").code == 1
    settled = ann("timeline", "settle", "queue", "--keep", mine["id"][:8], "--json").json["entry"]
    assert (settled["summary"], settled["version"], settled["forked"]) == ("Use SQS, says ann.", 4, False)
    assert set(settled["parents"]) == {mine["id"], theirs["id"]}
    written = ann.files()
    ann("undo")
    assert written.items() <= ann.files().items()
    (again,) = ann("timeline", "forks", "--json").json
    assert {head["summary"] for head in again["heads"]} == {mine["summary"], theirs["summary"]}


def test_two_people_who_settle_alike_leave_no_fork(ann, bob, fork):
    bob.pull(ann)
    for clone in (ann, bob):
        clone("timeline", "settle", "queue", "--keep", fork["heads"][0]["id"], "--summary", "Both.")
    ann.pull(bob)
    assert len(ann("timeline", "edit", "queue", "--title", "Queue!", "--json").json["entry"]["parents"]) == 2


def test_undo_of_a_shared_edit_appends(bob):
    bob.edit("queue", "Oops.")
    bob("undo")
    assert [version["summary"] for version in bob.history("queue")] == ["Use SQS.", "Oops.", "Use SQS."]


def test_import_fork_keeps_both_histories_without_a_folder_and_survives_export(tmp_path, ann):
    bob, cy, file = Clone(tmp_path, "bob"), Clone(tmp_path, "cy"), tmp_path / "export.jsonl"
    for clone in (ann, bob):
        clone.add("queue")
        clone("timeline", "capture", "chat", "--content", f"What {clone.name} heard.")
        clone("timeline", "edit", "queue", "--summary", clone.name, "--source", "chat")
    file.write_text(bob("timeline", "export").out)
    assert "--fork" in ann.attempt("timeline", "import", file).err
    ann("timeline", "import", file, "--fork")
    assert "Already imported" in ann("timeline", "import", file, "--fork").out
    assert tree(ann.root) == {}
    ours, theirs = ann("timeline", "forks", "--json").json[0]["heads"]
    assert (ours["summary"], theirs["summary"]) == ("ann", "bob")
    assert (ours["author"], theirs["author"]) == ("this store", "an import")
    assert ours["sources"] == ["chat"] != theirs["sources"]
    ann("timeline", "settle", "queue", "--keep", theirs["id"])
    file.write_text(ann("timeline", "export").out)
    cy("timeline", "import", file)
    assert cy("timeline", "export").out == file.read_text()
    assert [len(version["parents"]) for version in cy.history("queue")] == [0, 1, 1, 2]


def test_two_clones_that_share_apart_merge_into_one_history(tmp_path, ann):
    ann.commit()
    bob, file = Clone(tmp_path, "bob", ann), tmp_path / "export.jsonl"
    ann.add("queue")
    file.write_text(ann("timeline", "export").out)
    bob("timeline", "import", file)
    bob.edit("queue", "More.")
    for clone in (ann, bob):
        clone("timeline", "capture", "chat", "--content", f"What {clone.name} heard.")
        clone.add(clone.name, "Why.", "--source", "chat")
        clone("share")
    ann.pull(bob)
    assert [(v["summary"], v["forked"]) for v in ann.history("queue")] == [("Why.", False), ("More.", False)]
    lines = map(json.loads, ann("timeline", "export").out.splitlines())
    heard = {line["source"]: line["content"] for line in lines if line["type"] == "source"}
    for name in ("ann", "bob"):
        assert heard[ann.entries()[name]["sources"][0]] == f"What {name} heard."


def test_a_dismissal_is_shared_and_undone_but_a_snooze_stays_private(ann, bob):
    ann("fix", "dangling", "--with", "snooze")
    assert not ann.files("marks")
    ann("undo")
    ann("fix", "dangling", "--with", "dismiss")
    assert dangling(bob)
    bob.pull(ann)
    assert not dangling(bob)
    ann("undo")
    bob.pull(ann)
    assert dangling(bob)


def test_share_takes_earlier_dismissals_along_but_not_those_of_ignored_files(ann):
    for folder in ("memory", "local"):
        ann.write(f"{folder}/MEMORY.md", INDEX)
    ann.write(".gitignore", "local/\n")
    ann("fix", "dangling", "--with", "dismiss")
    ann("share")
    assert [json.loads(data)["path"] for data in ann.files("marks").values()] == ["memory/MEMORY.md"]
    assert not dangling(ann)
    ann("undo")
    assert not (ann.files() or dangling(ann))


def test_a_dismissed_pair_is_shared_unless_a_side_lies_outside_the_repository(ann, bob, scratch):
    ann.write("memory/MEMORY.md", "- Always squash commits.\n- Never squash commits.\n- Always sign tags.\n")
    outside = scratch / "claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(ann.root)) / "memory"
    outside.mkdir(parents=True)
    (outside / "MEMORY.md").write_text("- Never sign tags.\n")
    pairs = ann("conflicts", "list", "--json").json
    assert len(pairs) == 2
    for pair in pairs:
        ann("conflicts", "dismiss", pair["id"])
    bob.pull(ann)
    assert {json.loads(data)["path"] for data in bob.files("marks").values()} == {"memory/MEMORY.md"}
    (shared,) = bob("check", "--hidden", "--json").json
    assert "squash" in shared["message"]
    assert ann("conflicts", "list", "--json").json == bob("conflicts", "list", "--json").json == []


def test_after_a_purge_and_a_pull_the_text_is_nowhere(tmp_path, ann):
    ann.add("vault", SECRET)
    ann.add("queue")
    ann("share")
    ann.commit()
    bob = Clone(tmp_path, "bob", ann)
    bob("timeline", "edit", "vault", "--title", "Vault!")
    surviving = {name: data for name, data in bob.files().items() if SECRET.encode() not in data}
    assert "git history keeps" in bob.purge("vault").err
    assert surviving.items() < bob.files().items()
    ann.pull(bob)
    assert ann.holds(SECRET)
    assert list(ann.entries()) == ["queue"]
    assert ann.holds(SECRET) == bob.holds(SECRET) == []
    ann.add("vault", SECRET)
    bob.pull(ann)
    assert bob.entries()["vault"]["summary"] == SECRET


def test_a_marker_hides_a_late_descendant_and_share_removes_it(ann, bob):
    bob.edit("queue", SECRET)
    ann.purge("queue")
    bob.pull(ann)
    assert "`memdesk share` removes them" in bob("timeline", "list").err
    assert bob.entries() == {}
    bob("share")
    assert bob.holds(SECRET) == []


def test_git_takes_no_purged_file_for_a_renamed_one(ann, bob):
    long = "A paragraph that both wordings have in common. " * 40
    ann.add("essay", long)
    bob.pull(ann)
    for clone in (ann, bob):
        clone.purge("essay")
    ann.add("essay", long + "More.")
    bob.pull(ann)
    assert bob.entries()["essay"]["summary"] == long + "More."


def test_forget_removes_the_shared_copies_of_a_memory(ann, bob):
    ann.write("memory/vault.md", f"---\nname: vault\ndescription: How to get in\n---\n{SECRET}\n")
    ann.add("vault", SECRET)
    assert "git history keeps" in ann("forget", "memory/vault.md", "--dry-run").err
    ann("forget", "memory/vault.md", "--yes")
    assert (ann.holds(SECRET), list(ann.entries()), len(ann.files("purged"))) == ([], ["queue"], 1)


def test_retention_passes_over_what_is_shared(scratch, ann, bob):
    ann("timeline", "capture", "aside", "--content", SECRET)
    (scratch / "home/.config/memdesk").mkdir(parents=True)
    (scratch / "home/.config/memdesk/config.toml").write_text("retention_days = 1\n")
    ann.now += timedelta(days=9)
    assert (list(ann.entries()), ann.holds(SECRET), ann.files("purged")) == (["queue"], [], {})


def test_a_crlf_checkout_reads_and_merges_like_any_other(ann, bob):
    for name, data in bob.files().items():
        (bob.root / name).write_bytes(data.replace(b"\n", b"\r\n"))
    assert (bob.entries()["queue"]["id"], bob("timeline", "list").err) == (ann.entries()["queue"]["id"], "")
    bob.edit("queue", "Edited on Windows.")
    ann.pull(bob)
    assert not any(b"\r" in data for data in ann.files().values())


def test_damaged_and_foreign_files_are_named_and_hide_no_other(bob):
    (damaged,) = bob.files("versions")
    bob.add("other")
    bob.write(damaged, "<<<<<<< HEAD\n")
    bob.write(".memdesk/notes.md", "Hello.\n")
    (bob.root / f".memdesk/sources/{'0' * 40}.json").symlink_to(bob.root / "memory/MEMORY.md")
    listed = bob("timeline", "list")
    assert all(name in listed.err for name in (damaged, ".memdesk/notes.md", "0" * 40))
    assert list(bob.entries()) == ["other"]


def test_a_newer_format_is_left_untouched(bob):
    bob.write(".memdesk/format.json", '{"format": 2}\n')
    before = bob.files()
    assert "upgrade memdesk" in bob("timeline", "list").err
    for command in (["share"], ["timeline", "add", "--title", "T", "--summary", "S"]):
        assert bob.attempt(*command).code == 1
    bob("fix", "dangling", "--with", "dismiss")
    assert bob.files() == before


def test_nothing_is_written_through_a_link_in_the_folder(tmp_path, bob):
    (tmp_path / "elsewhere").mkdir()
    (bob.root / ".memdesk/marks").symlink_to(tmp_path / "elsewhere")
    bob("fix", "dangling", "--with", "dismiss")
    assert "is a link" in bob.attempt("timeline", "edit", "queue", "--title", "T").err
    assert tree(tmp_path / "elsewhere") == {}


def test_share_refuses_a_folder_that_is_a_link(tmp_path, ann):
    (tmp_path / "elsewhere").mkdir()
    (ann.root / ".memdesk").symlink_to(tmp_path / "elsewhere")
    assert "is a link" in ann.attempt("share").err
    assert tree(tmp_path / "elsewhere") == {}


def test_an_agent_writes_to_the_folder_under_the_usual_contract(ann, fork):
    with closing(Workspace(ann.root, home=ann.store, clock=lambda: ann.now)) as ws:
        source = {
            "source": "chat",
            "kind": "decision",
            "outcome": "unknown",
            "origin": "",
            "content": "Heard.",
        }
        fields = {"project": ws.root.project, "title": "T", "summary": "S", "status": "adopted"}
        fields |= {"occurred_at_ms": 10**12, "sources": ["chat"]}
        CAPTURE.call(ws, source | {"project": ws.root.project})
        first, again = (WRITE.call(ws, fields | {"entry": "new"}) for _ in range(2))
        assert (first["write"], again["write"]) == ("recorded", "already_recorded")
        assert first["entry"]["author"] == "ann (agent)"
        assert f".memdesk/versions/{first['entry']['id']}.json" in ann.files()
        edit = fields | {"entry": "new", "title": "U", "expected_version": 1}
        assert WRITE.call(ws, edit)["entry"]["version"] == 2
        for stale in (edit | {"title": "V"}, edit | {"entry": "queue", "expected_version": 3}):
            with pytest.raises(Conflict):
                WRITE.call(ws, stale)


def test_a_damaged_cache_is_built_again(bob):
    entries = bob.entries()
    (cache,) = (bob.store / "cache").glob("shared-*.db")
    cache.write_bytes(b"not a database" * 100)
    assert bob.entries() == entries


def test_sides_that_changed_different_fields_are_offered_as_one_version(ann, bob):
    ann.edit("queue", "Use SQS, with a dead-letter queue.")
    (
        bob("timeline", "edit", "queue", "--status", "proposed"),
        bob("timeline", "edit", "queue", "--tag", "infra"),
    )
    ann.pull(bob), bob.pull(ann)
    both = {"summary": "Use SQS, with a dead-letter queue.", "status": "proposed", "tags": ["infra"]}
    assert both.items() <= ann("timeline", "forks", "--json").json[0]["merged"].items()
    ann("timeline", "settle", "queue", "--merge"), bob("fix", "fork")
    ann.pull(bob)
    assert (both | {"forked": False}).items() <= ann.entries()["queue"].items()


def test_sides_that_changed_one_field_are_never_merged_or_chosen_by_default(ann, fork):
    assert (
        fork["merged"] is None and "same field" in ann.attempt("timeline", "settle", "queue", "--merge").err
    )
    assert ann.attempt("fix", "fork").code == 1
    ann("fix", "fork", "--with", "keep-second")
    assert ann.entries()["queue"]["summary"] == "Use SQS, says bob."


def test_a_branch_tells_in_words_what_it_did_to_the_timeline(ann, bob):
    ann.add("vault", SECRET), ann.add("same"), bob.pull(ann)
    git(bob.root, "switch", "-qc", "topic")
    bob.add("postgres", "One *less* service.", "--supersedes", "queue", "--occurred", "2026-03-02")
    bob.purge("vault"), bob.commit()
    ann.add("later"), ann.commit(), git(bob.root, "fetch", "-q")
    report = bob("timeline", "export", "--format", "markdown", "--since", "origin/main").out
    assert report.split("\n\n") == [
        *("# Decisions since origin/main", "## New", "### Postgres"),
        *("postgres: adopted, decided 2026-03-02; by bob", "- Supersedes queue", "> One *less* service."),
        *("## Changed", "### Queue", "queue: superseded, decided 2026-09-01T12:00:00Z; by bob"),
        *("- Status: adopted → superseded", "## Removed", "1 entry, purged or deleted.\n"),
    ]
    assert "No entry was" in bob("timeline", "export", "--format", "markdown", "--since", "HEAD").out
    assert bob.attempt("timeline", "export", "--format", "markdown", "--since", "nowhere").code == 1


def test_an_edit_reads_only_the_files_of_its_entry(bob, monkeypatch):
    for entry in ("a", "b"):
        bob.add(entry, f"Why {entry}.")
    bob.entries()
    read, decode = [], files.decode
    monkeypatch.setattr(files, "decode", lambda name, text: read.append(decode(name, text)) or read[-1])
    bob("timeline", "capture", "aside", "--content", "Heard."), bob.edit("a", "Other."), bob.entries()
    assert {file.data.get("entry") or file.data["content"] for file in read} == {"a", "Why a."}


def test_a_cache_that_followed_each_change_equals_one_that_is_built_anew(ann, bob):
    def state():
        listed = bob("timeline", "list", "--json")
        return listed.json, listed.err, bob("timeline", "export").out

    def branch():
        bob.commit(), git(bob.root, "switch", "-qc", "topic"), bob.edit("queue", "On a branch."), bob.commit()

    def twin():
        ann("timeline", "capture", "chat", "--content", "Ann's."), ann.add("hers", "Why.", "--source", "chat")
        bob.pull(ann)

    steps = [
        lambda: bob("timeline", "capture", "chat", "--content", "Bob's."),
        lambda: bob.add("his", "Why.", "--source", "chat"),
        branch,
        lambda: git(bob.root, "switch", "-q", "main"),
        twin,
        lambda: bob.edit("hers", "Edited."),
        lambda: bob.write(min(bob.files("versions")), "damaged"),
        lambda: git(bob.root, "checkout", "-q", "."),
    ]
    for step in steps:
        state(), step()
        followed = state()
        for cache in (bob.store / "cache").glob("shared-*"):
            cache.unlink()
        assert followed == state()


def test_changes_lists_what_a_teammate_did_to_the_timeline(ann, bob):
    def changes(*options):
        listed = bob("changes", *options, "--json").json
        return sorted((row["id"], row["change"]) for row in listed if row["kind"] == "entry")

    assert changes() == []
    start, ann.now = git(bob.root, "rev-parse", "HEAD"), ann.now + timedelta(days=2)
    bob.now = ann.now
    ann.edit("queue", "Use Postgres."), ann.add("cache"), bob.add("mine"), bob.pull(ann)
    assert changes("--seen") == [("cache", "added"), ("queue", "edited")] and changes() == []
    everything = [("cache", "added"), ("mine", "added"), ("queue", "edited")]
    assert changes("--since", "1d") == changes("--since", start) == everything
