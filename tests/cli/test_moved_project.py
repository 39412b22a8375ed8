"""A project whose folder was renamed."""

import pytest

from memdesk.store.files.claude import slug_folder
from tests.support import commit, tree

FILES = {"MEMORY.md": "- [a](a.md)\n- Use tabs.\n", "a.md": "First.\n", "topic/b.md": "B.\n"}


@pytest.fixture
def old(scratch, write):
    folder = scratch / "old name"
    write({folder / "main.py": ""} | {slug_folder(folder) / name: text for name, text in FILES.items()})
    commit(folder)
    return folder


def stranded(run, *args):
    outcome = run("check", "--json", *args)
    return [] if outcome.code == 2 else [f["message"] for f in outcome.json if f["code"] == "stranded"]


def test_a_renamed_repository_is_recognised_and_its_memory_history_and_undo_follow(run, root, old):
    (entry,) = run("search", "tabs", "--json", at=old).json
    run("edit", entry["id"], "--text", "Use spaces.", "--minor", at=old)
    run("timeline", "add", "--title", "Use Go", "--summary", "It is quick.", at=old)

    before = tree(slug_folder(old))
    old.replace(root)
    (message,) = stranded(run)
    assert f"memdesk move '{old}'" in message
    assert "+- Use spaces." in run("move", old, "--dry-run").out
    assert tree(slug_folder(old)) == before
    assert run("move", old).code == 0
    assert (tree(slug_folder(old)), tree(slug_folder(root)), stranded(run)) == ({}, before, [])
    assert not [change for change in run("changes", "--json").json if change["change"] != "edited"]
    (entry,) = run("search", "spaces", "--json").json
    assert [v["text"] for v in run("history", entry["id"], "--json").json] == ["Use tabs.", "Use spaces."]
    assert [entry["title"] for entry in run("timeline", "list", "--json").json["entries"]] == ["Use Go"]
    assert run("undo", 1).code == 0
    assert (slug_folder(root) / "MEMORY.md").read_text() == FILES["MEMORY.md"]


def test_a_move_is_undone_and_made_again_with_the_history_whole(run, root, old):
    run("edit", slug_folder(old) / "a.md", "--text", "Second.", "--minor", at=old)
    before = tree(slug_folder(old))
    old.replace(root)
    run("move", old)
    run("undo")
    assert (tree(slug_folder(old)), len(stranded(run))) == (before, 1)
    run("move", old)
    history = run("history", slug_folder(root) / "a.md", "--json").json
    assert [version["text"] for version in history] == ["First.", "Second."]


def test_the_record_of_files_inside_the_project_follows_too(run, root, write, scratch):
    old = scratch / "before"
    write({old / "CLAUDE.md": "- One.\n"})
    (rule,) = run("search", "one", "--json", at=old).json
    run("edit", rule["id"], "--text", "Two.", at=old)
    old.replace(root)
    assert len(stranded(run)) == 1
    run("move", old)
    assert [version["text"] for version in run("history", rule["id"], "--json").json] == ["One.", "Two."]
    run("undo")
    assert (tree(root), stranded(run)) == ({"CLAUDE.md": b"- One.\n"}, [])


def test_a_file_on_both_sides_is_never_overwritten(run, root, write, old):
    old.replace(root)
    write({slug_folder(root) / "MEMORY.md": "- Newer.\n"})
    assert "merge the two by hand" in run("move", old).err
    assert tree(slug_folder(old)).keys() == {"MEMORY.md"}
    assert tree(slug_folder(root)) == {
        n: t.encode() for n, t in (FILES | {"MEMORY.md": "- Newer.\n"}).items()
    }


def test_only_a_gone_path_with_the_same_name_is_this_projects_and_all_names_every_gone_one(
    run, write, scratch
):
    alive = scratch / "my_code.v2/project"
    write({alive / "main.py": ""})
    for path in (alive, scratch / "gone/project", scratch / "other"):
        write({slug_folder(path) / "MEMORY.md": "- One.\n"})
    (message,) = stranded(run)
    assert "gone-project" in message
    assert len(stranded(run, "--all")) == 2
    assert "still exists" in run("move", alive).err
    assert "nothing was left" in run("move", scratch / "never").err
    write({"CLAUDE.md": ""})
    run("fix", "stranded", "--with", "dismiss")
    assert stranded(run) == []


def test_the_finding_has_the_move_as_its_fix(run, root, old):
    run("scan", at=old)
    old.replace(root)
    (root / "CLAUDE.md").write_text("- Lint.\n")
    assert run("fix", "stranded").code == 0
    assert tree(slug_folder(root)) == {name: text.encode() for name, text in FILES.items()}
    assert stranded(run) == []
