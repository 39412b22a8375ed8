"""The Refresh and Health panes."""

from tests.support import tree

CONTINUITY = "memory/continuity.md"


def test_a_selection_of_footers_is_one_plan_and_the_rest_another(ui, ws, read):
    pending, before = ws.decay.keys(), read(CONTINUITY).splitlines()
    ui.press("4", "space", "space", "r", "enter")
    assert ws.decay.keys() == pending[2:]
    assert sum(old != new for old, new in zip(before, read(CONTINUITY).splitlines(), strict=True)) == 2
    assert "Nothing to refresh" in ui.press("R", "enter").text
    assert ui.press("R").dialog is None


def test_declining_a_preview_writes_nothing(ui, root):
    before = tree(root)
    assert ui.press("4", "R").dialog == "Page"
    ui.press("escape")
    assert (ui.dialog, tree(root)) == (None, before)


def test_a_real_layer_is_reviewed_in_a_few_keys_and_undone(corpus, shared, start, ws, read):
    root = corpus("continuity/simple-proxy")
    before = tree(root)
    ui = start().press("4", "R", "enter")
    assert read(CONTINUITY) == (shared / "expected/simple-proxy/continuity.md").read_bytes().decode()
    ui.find("6", "overdue").press("F", "enter", "R", "enter")
    assert sum(memory.status == "archived" for memory in ws.memories.all()) >= 17
    assert not {"overdue", "review-overdue"} & set(ws.health.counts())
    ui.press(*["z", "enter"] * 3)
    assert tree(root) == before


def test_an_orphan_gets_its_line_on_one_key(ui, read):
    ui.find("6", "orphan").press("f", "enter")
    assert "(webhooks.md)" in read(".claude/agent-memory/builder/MEMORY.md")


def test_a_dead_link_is_retargeted_through_the_other_fixes(ui, read):
    ui.find("6", "dangling").press("m").type("elsewhere").press("enter", "ctrl+u")
    ui.type("webhooks.md").press("enter", "enter")
    assert "[Label printer](webhooks.md)" in read(".claude/agent-memory/builder/MEMORY.md")


def test_a_snoozed_finding_is_hidden_until_it_is_listed_again(ui, ws):
    key = ui.press("6").pane.current.key
    ui.press("s", "enter")
    assert key in ws.health.hidden()
    ui.press("H", "f", "enter")
    assert key not in ws.health.hidden()


def test_a_finding_is_mended_in_the_editor(write, start, editor, read):
    write({"MEMORY.md": "- [Keys](keys.md)\n", "keys.md": f"The token is ghp_{'aB3dE6gH9' * 4}\n"})
    editor("open(path, 'w').write('The token is in the vault.')")
    ui = start().find("6", "secret")
    ui.press("e", "enter")
    assert "ghp_" not in read("keys.md")
    assert not ui.pane.listing.keys


def test_escape_leaves_the_list_of_snoozed_findings(ui):
    assert "Nothing is snoozed" in ui.press("6", "H").text
    assert ui.press("escape").pane.listing.keys


def test_a_row_of_refresh_gives_the_new_count_of_uses(ui):
    assert "uses 3 → 5" in ui.press("4", "j").text


def test_the_keys_of_the_first_review_page_do_what_it_says(ui, ws, read):
    ui.press("7", "j", "r", "enter", "S", "4", "R", "enter")
    ui.press("2", "x", "enter", "p", "enter", "x", "enter", "r", "enter")
    assert (ws.decay.count(), ws.staging.count()) == (0, 2)
    assert "stale-metadata" not in ws.health.counts()
    pairs, uncovered = ws.conflicts.count(), ws.timeline.uncovered_count()
    ui.press("3", "A", "enter", "enter", "d", "enter", "1", "a", "enter")
    assert (ws.conflicts.count(), ws.timeline.uncovered_count()) == (pairs - 2, uncovered - 1)
    ui.find("6", "overdue").press("g", "F", "enter", "R", "enter")
    assert "overdue" not in ws.health.counts()
    assert "**last_review:** 2026-09-01" in read(CONTINUITY)
