import threading

import pytest

from memdesk.store.workspace import Workspace
from memdesk.tui.app import Workbench
from tests.support import commit, git, tree
from tests.tui.driver import Driver

PROJECT = {
    "CLAUDE.md": "- The entry point is `src/start.py`.\r\n- Ship with `src/ship.py`.\r\n- Use tabs.\r\n",
    ".claude/memory/MEMORY.md": "- [Tides](tides.md)\n",
    ".claude/memory/tides.md": "High at six.\n",
    ".claude/memory/kiln.md": "It is hot.\n",
    "src/start.py": "print('a line long enough for git to follow')\n",
    "src/ship.py": "x = 1\n",
}


@pytest.fixture
def project(write, root):
    write(PROJECT)
    commit(root, "2026-08-20T00:00:00Z")
    git(root, "mv", "src/start.py", "src/main.py")
    git(root, "rm", "src/ship.py")
    commit(root, "2026-08-21T00:00:00Z")


def titles(ui):
    return [ui.pane.listed[key].title for key in ui.pane.listing.keys]


def test_the_demo_is_reviewed_to_its_end_as_the_manual_says_and_undone(demo, root, start, read):
    before, ui = tree(root), start((80, 24), demo, overview=True)
    total = len(titles(ui))
    assert f"Overview {total}" in ui.text
    assert titles(ui.press("S", "enter"))[0].startswith("Python version") and f"1 of {total} done" in ui.text
    assert ui.press("enter", "enter").dialog == "Choice" and "their morning shift" in ui.text
    ui.press("enter")
    for _ in range(total):
        if ui.pane.listing.keys:
            ui.press("enter")
    assert "✓ Nothing needs you." in ui.text and "claims corrected" in ui.text
    assert "Python 3.13" in read("CLAUDE.md") and "up to 8 times" in read(".claude/memory/payments.md")
    ui.press(*["z", "enter"] * len(ui.app.written))
    assert tree(root) == before and len(titles(ui)) == total and "done" not in ui.text


def test_enter_writes_the_diff_in_view_and_the_next_item_follows(project, start, read):
    ui = start(overview=True)
    assert "+ - The entry point is `src/main.py`." in ui.text and "Health 3" in ui.text
    ui.press("enter")
    assert read("CLAUDE.md") == PROJECT["CLAUDE.md"].replace("start", "main")
    assert "1 of 3 done" in ui.text and "Health 2" in ui.text and "src/ship.py" in ui.pane.current.title
    assert "unseen" not in ui.press("escape").text


def test_a_diff_that_has_gone_out_of_date_is_shown_again(project, start, write, read):
    ui = start(overview=True)
    write({"CLAUDE.md": PROJECT["CLAUDE.md"] + "- Added meanwhile.\r\n"})
    assert "a file changed meanwhile" in ui.press("enter").text and "start.py" in read("CLAUDE.md")
    ui.press("enter")
    assert "main.py" in read("CLAUDE.md") and "Added meanwhile" in read("CLAUDE.md")


def test_an_item_with_no_ready_fix_offers_its_answers_and_j_and_k_move_there(project, start, read, ws):
    ui = start(overview=True).press("j", "enter")
    assert ui.dialog == "Choice"
    assert "- - Ship with" in ui.press("j", "j", "j", "k").text
    ui.press("enter")
    assert "Ship" not in read("CLAUDE.md")
    ui.press("m").type("problem").press("enter").type("Kept apart").press("enter")
    assert [each.reason for each in ws.health.hidden().values()] == ["Kept apart"]


def test_the_file_is_edited_whole_and_keeps_its_line_ends(project, start, editor, read):
    editor("text = open(path).read(); open(path, 'w').write(text.replace('`src/ship.py`', 'CI'))")
    ui = start(overview=True).press("j", "e", "enter")
    assert read("CLAUDE.md") == PROJECT["CLAUDE.md"].replace("`src/ship.py`", "CI")
    assert "1 of 3 done" in ui.text


def test_an_item_opens_into_its_list_and_leads_to_its_pane(write, start):
    write({"MEMORY.md": "", "a.md": "A\n", "b.md": "B\n", "c.md": "C\n"})
    ui = start(overview=True).press("l")
    assert [title[:4] for title in titles(ui)] == ["a.md", "b.md", "c.md"]
    assert titles(ui.press("x", "escape")) == ["2 notes are in no index, in 2 files"]
    assert ui.press("o").pane.current.code == "orphan"


def test_the_first_items_are_decided_while_history_is_read_and_the_cursor_keeps_its_row(
    project, ws, write, monkeypatch, read
):
    write({".claude/memory/MEMORY.md": "- [Tides](tides.md)\n- [Gone](gone.md)\n"})
    go_on, read_history = threading.Event(), ws.evidence.job.run

    def slowly(progress):
        while not go_on.wait(0.005):
            progress(1, 2)
        read_history(progress)

    monkeypatch.setattr(ws.evidence.job, "run", slowly)
    app = Workbench(ws, watch=False)
    app.view.late_delay = 0
    ui = Driver(app, settles=False)
    try:
        ui.until(lambda: "Reading history" in str(app.view.status.work) and ui.pane.listing.keys)
        assert "Still reading git's history" in ui.text and len(titles(ui)) == 2
        ui.press("enter").until(lambda: len(titles(ui)) == 1)
        under_cursor = ui.pane.listing.key
        go_on.set()
        ui.until(lambda: app.scanned)
        assert len(titles(ui)) == 3 and (ui.pane.listing.cursor, ui.pane.listing.key) == (0, under_cursor)
    finally:
        go_on.set()
        ui.close()


def test_the_end_says_what_an_audit_would_add(write, start):
    write({"MEMORY.md": "- Indent with tabs.\n"})
    ui = start(overview=True)
    assert "✓ Nothing needs you." in ui.text and "No model has read 1 of 1 memory" in ui.text


def test_with_no_memory_it_says_where_it_looked(root, start):
    ui = start((200, 24), overview=True)
    assert "No agent memory was found." in ui.text and "Where memdesk looked" in ui.text
    assert "✓" not in ui.text
    assert "5 then n" in ui.text and ui.press("5", "n").dialog


def test_memory_that_only_git_remembers_is_pointed_to_and_not_called_sound(write, root, start):
    write({"CLAUDE.md": "- Indent with tabs.\n", "README": "Kept.\n"})
    commit(root, "2026-08-20T00:00:00Z")
    git(root, "rm", "CLAUDE.md")
    commit(root, "2026-08-21T00:00:00Z")
    ui = start(overview=True)
    assert "Where memdesk looked" in ui.text and "the memory that was here" in ui.text and "✓" not in ui.text
    ui.press("7", "r", "enter")
    assert "Indent with tabs." in (root / "CLAUDE.md").read_text()


def test_the_next_start_has_the_items_before_the_durable_store_is_opened(project, run, root):
    listed = run("inbox", "--json").json
    again = Workspace(root)
    assert [item.id for item in again.overview.items()] == [item["id"] for item in listed]
    assert "durable" not in vars(again)
    again.close()


def test_the_diff_of_a_vast_item_is_shown_only_when_it_is_asked_for(project, start, read, monkeypatch):
    for module in ("overview", "inbox_actions"):
        monkeypatch.setattr(f"memdesk.tui.panes.{module}.MOST_PREVIEWED", 0)
    ui = start(overview=True)
    assert "enter shows its diff first" in ui.text and "+ - The entry" not in ui.text
    assert ui.press("enter").dialog == "Page" and "src/main.py" not in read("CLAUDE.md")
    assert ui.press("enter").dialog is None and "src/main.py" in read("CLAUDE.md")


@pytest.mark.parametrize("offered", [True, False])
def test_enter_offers_the_other_answers_where_no_fix_would_change_anything(
    write, start, monkeypatch, offered
):
    monkeypatch.setattr(
        "memdesk.store.agents.slimming.Slimming.would_help", lambda *_: ["AGENTS.md"] * offered
    )
    write({"AGENTS.md": "".join(f"- Never do thing number {n}.\n" for n in range(1200))})
    ui = start(overview=True)
    assert "never load" in ui.text and ("No memory file changes" in ui.text) == offered
    assert ui.press("enter").dialog == "Choice"
