import pytest

from memdesk.tui.keys import ACTIONS, NEED_NO_ROW


def box(desk):
    return desk.app.screen.query("Vertical").first().region


def test_a_dialog_is_as_tall_as_its_content_and_follows_a_resize(desk):
    assert box(desk.press("3", "e")).height == 6
    assert "down" not in desk.press("escape", "2", "r").text
    tall = box(desk).height
    desk.resize(60, 10)
    assert tall > box(desk).height == 10
    assert "j down" in desk.text


@pytest.mark.parametrize("size", [(80, 24), (120, 30), (200, 50)])
def test_the_largest_form_shows_every_field_beside_a_refusal(size, sample, start):
    text = start(size).press("1", "n", "enter").text
    assert all(word in text for word in ("✗", "Title", "Summary", "retracted", "Entry", "esc cancel"))


def test_a_preview_names_its_action(desk):
    assert "Preview · Reap every expired candidate" in desk.press("2", "r").text


def test_the_help_lists_every_action_and_its_own_key_closes_it(desk):
    pages = [desk.press("?").text, *(desk.press("pagedown").text for _ in range(5))]
    assert "Uncovered: decided in a file" in pages[0]
    assert not [action.id for action in ACTIONS if action.label[:40] not in "".join(pages)]
    assert desk.press("?").dialog is None


def test_the_palette_runs_an_action_of_another_pane(desk, read):
    desk.press("ctrl+p").type("reap").press("enter", "enter")
    assert desk.pane.name == "staging"
    assert "loyalty" not in read("self/staging.md")
    assert {action.id for action in ACTIONS} > NEED_NO_ROW


def test_the_palette_does_not_act_on_a_row_that_the_person_has_not_seen(desk, ws):
    desk.press("ctrl+p").type("changes: mark as seen").press("enter")
    assert (desk.pane.name, ws.changes.count()) == ("changes", 3)
    assert "then press s" in desk.status


def test_the_palette_shows_the_key_of_the_filter(desk):
    rows = desk.press("ctrl+p").type("search this").text.split("\n")
    assert " / │" in next(row for row in rows if "Filter or search" in row)


def test_a_theme_is_tried_on_and_escape_takes_it_off(desk):
    assert desk.press("ctrl+t", "down").app.theme == "memdesk-light"
    assert desk.press("escape").app.theme == "memdesk-dark"
    assert desk.press("ctrl+t", "down", "enter", "ctrl+t", "enter").app.theme == "memdesk-light"


@pytest.mark.parametrize("keys", ["?", "4 R"])
def test_in_a_low_terminal_the_hints_of_a_dialog_do_not_share_a_line_with_the_footer(keys, sample, start):
    lines = start((110, 24)).press(*keys.split()).text.split("\n")
    assert next(line for line in lines if "pgdn page" in line).strip(" │┃╰╯─").startswith(("esc", "enter"))
