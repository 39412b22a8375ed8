"""The Refresh and Health panes."""

from tests.support import tree

CONTINUITY = "memory/continuity.md"


def test_a_selection_of_footers_is_one_plan_and_the_rest_another(desk, ws, read):
    pending, before = ws.decay.keys(), read(CONTINUITY).splitlines()
    desk.press("4", "space", "space", "r", "enter")
    assert ws.decay.keys() == pending[2:]
    assert sum(old != new for old, new in zip(before, read(CONTINUITY).splitlines(), strict=True)) == 2
    assert "Nothing to refresh" in desk.press("R", "enter").text
    assert desk.press("R").dialog is None


def test_declining_a_preview_writes_nothing(desk, root):
    before = tree(root)
    assert desk.press("4", "R").dialog == "Page"
    desk.press("escape")
    assert (desk.dialog, tree(root)) == (None, before)


def test_a_real_layer_is_reviewed_in_a_few_keys_and_undone(corpus, shared, start, ws, read):
    root = corpus("continuity/simple-proxy")
    before = tree(root)
    desk = start().press("4", "R", "enter")
    assert read(CONTINUITY) == (shared / "expected/simple-proxy/continuity.md").read_bytes().decode()
    desk.press("6", "F", "enter", "R", "enter")
    assert sum(memory.status == "archived" for memory in ws.memories.all()) >= 17
    assert not {"overdue", "review-overdue"} & set(ws.health.counts())
    desk.press(*["z", "enter"] * 3)
    assert tree(root) == before


def test_an_orphan_gets_its_line_on_one_key(desk, read):
    desk.find("6", "orphan").press("f", "enter")
    assert "(webhooks.md)" in read(".claude/agent-memory/builder/MEMORY.md")


def test_a_dead_link_is_retargeted_through_the_other_fixes(desk, read):
    desk.find("6", "dangling").press("m").type("elsewhere").press("enter", "ctrl+u")
    desk.type("webhooks.md").press("enter", "enter")
    assert "[Label printer](webhooks.md)" in read(".claude/agent-memory/builder/MEMORY.md")


def test_a_snoozed_finding_is_hidden_until_it_is_listed_again(desk, ws):
    key = desk.press("6").pane.current.key
    desk.press("s", "enter")
    assert key in ws.health.hidden()
    desk.press("H", "f", "enter")
    assert key not in ws.health.hidden()


def test_a_finding_with_no_fix_is_mended_in_the_editor(write, start, editor, read):
    write({"MEMORY.md": "- [Keys](keys.md)\n", "keys.md": f"The token is ghp_{'aB3dE6gH9' * 4}\n"})
    editor("open(path, 'w').write('The token is in the vault.')")
    desk = start().find("6", "secret")
    assert "e edit it in $EDITOR" in desk.text
    desk.press("e", "enter")
    assert "ghp_" not in read("keys.md")
    assert not desk.pane.listing.keys


def test_escape_leaves_the_list_of_snoozed_findings(desk):
    assert "Nothing is snoozed" in desk.press("6", "H").text
    assert desk.press("escape").pane.listing.keys


def test_a_row_of_refresh_gives_the_new_count_of_uses(desk):
    assert "uses 3 → 5" in desk.press("4", "j").text


def test_the_keys_of_the_first_review_page_do_what_it_says(desk, ws, read):
    desk.press("7", "j", "r", "enter", "S", "4", "R", "enter", "2", "p", "enter", "x", "enter", "r", "enter")
    assert (ws.decay.count(), ws.staging.count()) == (0, 2)
    assert "stale-metadata" not in ws.health.counts()
    pairs, uncovered = ws.conflicts.count(), ws.timeline.uncovered_count()
    desk.press("3", "A", "enter", "d", "enter", "1", "a", "enter")
    assert (ws.conflicts.count(), ws.timeline.uncovered_count()) == (pairs - 2, uncovered - 1)
    desk.find("6", "overdue").press("g", "F", "enter", "R", "enter")
    assert "overdue" not in ws.health.counts()
    assert "**last_review:** 2026-09-01" in read(CONTINUITY)
