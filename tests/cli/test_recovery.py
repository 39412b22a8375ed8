from datetime import timedelta
from itertools import count

import pytest

from memdesk.store.workspace import Workspace
from tests.layers import fact, layer
from tests.support import NOW, apply, tree

FOLDER = {"MEMORY.md": "- [A](a.md) — hook\n", "a.md": "---\nname: a\n---\nGood text.\n"}


@pytest.fixture
def ws(root):
    """Copies are told apart by their times, so this clock runs."""
    ticks = count()
    workspace = Workspace(root, clock=lambda: NOW + timedelta(seconds=next(ticks)))
    yield workspace
    workspace.close()


@pytest.mark.parametrize("way_back", ["undo", "reactivate", "edit and undo"])
@pytest.mark.parametrize(
    ("files", "item"),
    [
        ({"MEMORY.md": "# M\n\n- other\n- keep me\n"}, "- keep me\n"),
        (layer(fact("a-a"), fact("b-b", "keep me")), fact("b-b", "keep me")),
    ],
)
def test_a_memory_that_was_once_archived_is_restored_to_its_live_file(write, ws, root, files, item, way_back):
    write(files)
    ws.scanner.scan()
    (id,) = ws.memories.keys("keep")
    apply(ws, ws.decay.plan_archive([id]))
    if way_back == "edit and undo":
        apply(ws, ws.editing.plan_edit(id, "keep me too")), apply(ws, ws.journal.plan_undo())
    apply(ws, ws.decay.plan_reactivate([id]) if way_back == "reactivate" else ws.journal.plan_undo())
    before = tree(root)
    write({path: content.replace(item, "") for path, content in files.items()})
    ws.scanner.scan()
    apply(ws, ws.history.plan_restore(id))
    assert tree(root) == before


def test_a_garbled_note_is_reported_with_a_way_back_that_works(write, run, root):
    write(FOLDER)
    run("scan"), write({"a.md": b"\0" * 20})
    assert "rename it to a.md.broken" in run("changes").err
    assert "rename it to a.md.broken" in run("restore", "a.md").err
    (root / "a.md").rename(root / "a.md.broken")
    assert run("restore", "a.md").code == 0 and (root / "a.md").read_text() == FOLDER["a.md"]
    assert run("changes").err == ""


def test_changes_reports_a_deleted_index(write, run, root):
    write(FOLDER)
    run("scan"), (root / "MEMORY.md").unlink()
    outcome = run("changes")
    assert outcome.code == 0 and "`memdesk restore MEMORY.md`" in outcome.err
    assert run("restore", "MEMORY.md").code == 0 and run("changes").err == ""
