import pytest

from memdesk.store.workspace import Workspace
from tests.cli.clones import Clone
from tests.support import NOW


@pytest.fixture
def pair(tmp_path):
    """Two clones that have edited one entry apart, and have yet to merge."""
    ann = Clone(tmp_path, "ann")
    ann.write("memory/MEMORY.md", "- Jobs go through a queue.\n")
    ann("share")
    ann.add("queue", "Use SQS.")
    ann.commit()
    bob = Clone(tmp_path, "bob", ann)
    ann.edit("queue", "Use SQS with retries.")
    bob.edit("queue", "Use SQS with a dead-letter queue.")
    return ann, bob


@pytest.fixture
def ws(pair):
    workspace = Workspace(pair[0].root, home=pair[0].store, clock=lambda: NOW)
    yield workspace
    workspace.close()


def test_a_pull_shows_a_fork_in_an_open_workbench_where_it_is_settled(pair, ws, start):
    ann, bob = pair
    ui = start(watch=True).press("3")
    assert not ui.pane.listing.keys
    ann.pull(bob)
    ui.until(lambda: ui.pane.listing.keys)
    assert all(words in ui.press("g").text for words in ("ann", "bob", "dead-letter", "Order: same"))
    kept = ui.pane.current.heads[1]
    assert "The team gets this too" in ui.press("B").text
    ui.press("enter")
    assert (ann.entries()["queue"]["summary"], ui.pane.listing.keys) == (kept.entry.summary, [])


def test_editing_a_forked_entry_leads_to_a_merge_of_both_heads(pair, ws, start):
    ann, bob = pair
    ann.pull(bob)
    ui = start()
    assert "forked: Queue" in ui.press("1").text
    ui.press("e", "e", "enter").type(" at last").press("enter", "enter")
    merged = ann.entries()["queue"]
    assert (merged["title"], len(merged["parents"]), merged["forked"]) == ("Queue at last", 2, False)


def test_a_teammates_edit_is_an_unseen_change_that_leads_to_its_entry(pair, ws, start):
    ann, bob = pair
    bob.add("cache", "Use Redis.")
    ann.pull(bob)
    ui = start().find("7", "cache")
    assert "entry: Cache" in ui.text and "Use Redis." in ui.text
    assert ui.press("o").pane.current.head.entry.id == "cache"
    ui.press("7", "s")
    assert "cache" not in [each.change.id for each in ws.entry_changes.unseen()]


def test_sides_that_changed_different_fields_merge_with_one_preview(pair, ws, start):
    ann, bob = pair
    bob("undo"), bob("timeline", "edit", "queue", "--tag", "infra"), ann.pull(bob)
    ui = start().press("3")
    assert "changed different fields" in ui.text
    ui.press("e", "enter")
    merged = ann.entries()["queue"]
    assert (merged["summary"], merged["tags"], merged["forked"]) == (
        "Use SQS with retries.",
        ["infra"],
        False,
    )
