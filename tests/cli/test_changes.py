import shutil

import pytest

from tests.layers import ARCHIVE, fact, layer
from tests.support import tree


def note(name, body="Body."):
    return f"---\nname: {name} title\ndescription: About {name}\ntype: project\n---\n\n{body}\n"


def listing(names):
    return "# Memory\n\n" + "".join(f"* [{name}]({name}.md) — own hook for {name}\n" for name in names)


NOTES = {"MEMORY.md": listing("abcd"), **{f"{name}.md": note(name) for name in "abcd"}}
STYLE = "## Style\n\n- Indent with tabs everywhere.\n- Quote strings.\n"
ENTRIES = f"# Memory\n\n{STYLE}\n## Ops\n\n- Deploy on Fridays.\n"


@pytest.fixture
def seen(run, write):
    def look_at(files):
        write(files)
        assert run("scan").code == 0

    return look_at


def changes(run):
    return sorted((change["id"], change["change"]) for change in run("changes", "--json").json)


def test_the_first_look_is_no_change_and_seen_clears_the_list(run, write, seen):
    seen(NOTES)
    assert changes(run) == []
    write({"e.md": note("e"), "a.md": note("a", "Edited.")})
    assert len(run("changes", "--seen", "--json").json) == 2
    assert changes(run) == []


@pytest.mark.parametrize("order", ["bc", "cb"])
@pytest.mark.parametrize("saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_two_deleted_notes_show_as_removed_and_come_back_byte_for_byte(run, root, seen, saved_as, order):
    seen({name: saved_as(text) for name, text in NOTES.items()})
    before = tree(root)
    for name, left in (("b", "acd"), ("c", "ad")):
        (root / f"{name}.md").unlink()
        seen({"MEMORY.md": saved_as(listing(left))})
    assert changes(run) == [("b.md", "removed"), ("c.md", "removed")]
    assert [run("restore", f"{name}.md").code for name in order] == [0, 0]
    assert tree(root) == before and changes(run) == []


def test_a_blanked_header_is_an_edit_that_can_be_restored(run, root, write, seen):
    seen(NOTES)
    write({"a.md": '---\nname: ""\ndescription: ""\ntype: project\n---\n\nBody.\n'})
    assert changes(run) == [("a.md", "edited")]
    assert run("show", "a.md", "--json").json["title"] == "a"
    run("restore", "a.md")
    assert (root / "a.md").read_text() == NOTES["a.md"]


def test_other_line_ends_and_footer_arithmetic_make_no_version(run, seen):
    seen({**NOTES, **layer(fact("one-fact"))})
    seen({"a.md": NOTES["a.md"].replace("\n", "\r\n"), **layer(fact("one-fact", uses=9, tier="working"))})
    assert changes(run) == []
    assert [len(run("history", id, "--json").json) for id in ("a.md", "one-fact")] == [1, 1]


def test_a_deleted_folder_comes_back_even_after_it_was_seen_and_the_index_lost(run, root, seen, scratch):
    seen({f"memory/{name}": text for name, text in NOTES.items()})
    before = tree(root)
    shutil.rmtree(root / "memory"), shutil.rmtree(scratch / "store" / "cache")
    assert [change["change"] for change in run("changes", "--seen", "--json").json] == ["removed"] * 4
    assert [run("restore", f"memory/{name}.md").code for name in "cadb"] == [0] * 4
    assert tree(root) == before


@pytest.mark.parametrize("left", ["", "# Memory\n", "# Memory\n\n## Ops\n\n- Deploy on Fridays.\n"])
@pytest.mark.parametrize("step", [1, -1])
def test_removed_entries_return_to_their_headings_in_any_order(run, root, write, seen, left, step):
    seen({"MEMORY.md": ENTRIES})
    write({"MEMORY.md": left})
    for id, change in changes(run)[::step]:
        assert (change, run("restore", id).code) == ("removed", 0)
    assert (root / "MEMORY.md").read_text() == ENTRIES


def test_a_reworded_entry_is_one_edit_and_keeps_its_history(run, ws, seen):
    seen({"MEMORY.md": ENTRIES})
    old = next(m["id"] for m in run("list", "--json").json if "tabs" in m["text"])
    seen({"MEMORY.md": ENTRIES.replace("tabs", "spaces")})
    seen({"MEMORY.md": ENTRIES.replace("tabs", "two spaces").replace("Quote strings", "Vendor nothing")})
    assert sorted(change for _, change in changes(run)) == ["added", "edited", "removed"]
    assert [version["text"].split()[2] for version in run("history", old, "--json").json] == [
        "tabs",
        "spaces",
        "two",
    ]
    (edit,) = (c for c in ws.changes.rows(ws.changes.keys()) if c.change == "edited")
    assert ws.changes.texts(edit.key) == (
        "Indent with tabs everywhere.",
        "Indent with two spaces everywhere.",
    )


def test_a_memory_that_came_and_went_between_two_reviews_can_be_restored(run, root, seen):
    seen(NOTES), seen({"e.md": note("e")})
    (root / "e.md").unlink()
    assert changes(run) == [("e.md", "removed")]
    run("restore", "e.md")
    assert (root / "e.md").read_text() == note("e") and changes(run) == [("e.md", "added")]


@pytest.mark.parametrize("step", [1, -1])
def test_a_moved_memory_is_no_change_whichever_half_is_seen_first(run, root, seen, step):
    seen({**NOTES, **layer(fact("one-fact"), fact("two-fact"))})
    for half in [{ARCHIVE: fact("one-fact")}, layer(fact("two-fact"))][::step]:
        seen(half)
    (root / "a.md").rename(root / "renamed.md")
    assert changes(run) == []
    assert run("show", "a.md", "--json").json["id"] == "renamed.md"


def test_candidates_and_own_writes_that_were_undone_are_not_listed(run, seen):
    seen(NOTES)
    run("staging", "add", "Invoices are per tenant", "--type", "project", "--session", "s1")
    run("add", "Exports are Parquet.", "--source", "task:1")
    assert [change["from"] for change in run("changes", "--json").json] == ["memdesk"]
    run("undo")
    assert changes(run) == []


def test_marking_a_row_seen_does_not_hide_a_later_change(run, ws, seen):
    seen(NOTES), seen({"a.md": note("a", "First.")})
    shown = ws.changes.keys()
    seen({"a.md": note("a", "Second.")})
    ws.changes.mark_seen(shown)
    assert changes(run) == [("a.md", "edited")]


def test_a_selection_is_restored_as_one_operation(ws, root, seen):
    seen({**NOTES, **layer(fact("one-fact"), fact("two-fact"))})
    before = tree(root)
    (root / "b.md").unlink()
    seen({"MEMORY.md": listing("acd"), "a.md": "", **layer(fact("two-fact", "Rewritten."))})
    ws.writer.apply(ws.changes.plan_restore(ws.changes.keys()))
    assert tree(root) == before and ws.journal.count() == 1


def test_a_note_that_turned_unreadable_is_not_called_removed(run, seen):
    seen(NOTES), seen({"a.md": b"\xff\xfe"})
    assert changes(run) == []


def test_a_whole_index_can_be_restored_by_its_path(run, root, seen):
    seen(NOTES), seen({"MEMORY.md": ""})
    assert run("restore", "MEMORY.md").code == 0
    assert (root / "MEMORY.md").read_text() == NOTES["MEMORY.md"]
