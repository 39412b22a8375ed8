import pytest

from memdesk.tui.keys import ACTIONS, NEED_NO_ROW


def box(ui):
    return ui.app.screen.query("Vertical").first().region


def test_a_dialog_is_as_tall_as_its_content_and_follows_a_resize(ui):
    assert box(ui.press("3", "e")).height == 6
    assert "down" not in ui.press("escape", "2", "r").text
    tall = box(ui).height
    ui.resize(60, 10)
    assert tall > box(ui).height == 10
    assert "j down" in ui.text


@pytest.mark.parametrize("size", [(80, 24), (120, 30), (200, 50)])
def test_the_largest_form_shows_every_field_beside_a_refusal(size, sample, start):
    text = start(size).press("1", "n", "enter").text
    assert all(word in text for word in ("✗", "Title", "Summary", "retracted", "Entry", "esc cancel"))


def test_a_preview_names_its_action(ui):
    assert "Preview · Reap every expired candidate" in ui.press("2", "r").text


def test_the_help_lists_every_action_and_its_own_key_closes_it(ui):
    pages = [ui.press("?").text, *(ui.press("pagedown").text for _ in range(7))]
    assert "Uncovered: decided in a file" in pages[0]
    assert not [action.id for action in ACTIONS if action.label[:40] not in "".join(pages)]
    assert ui.press("?").dialog is None


def test_the_palette_runs_an_action_of_another_pane(ui, read):
    ui.press("ctrl+p").type("reap").press("enter", "enter")
    assert ui.pane.name == "staging"
    assert "loyalty" not in read("self/staging.md")
    assert {action.id for action in ACTIONS} > NEED_NO_ROW


def test_the_palette_does_not_act_on_a_row_that_the_person_has_not_seen(ui, ws):
    ui.press("ctrl+p").type("changes: mark as seen").press("enter")
    assert (ui.pane.name, ws.changes.count()) == ("changes", 3)
    assert "then press s" in ui.status


def test_the_palette_shows_the_key_of_the_filter(ui):
    rows = ui.press("ctrl+p").type("search this").text.split("\n")
    assert " / │" in next(row for row in rows if "Filter or search" in row)


def test_a_theme_is_tried_on_and_escape_takes_it_off(ui):
    assert ui.press("ctrl+t", "down").app.theme == "memdesk-light"
    assert ui.press("escape").app.theme == "memdesk-dark"
    assert ui.press("ctrl+t", "down", "enter", "ctrl+t", "enter").app.theme == "memdesk-light"


@pytest.mark.parametrize("keys", ["?", "4 R"])
def test_in_a_low_terminal_the_hints_of_a_dialog_do_not_share_a_line_with_the_footer(keys, sample, start):
    lines = start((110, 24)).press(*keys.split()).text.split("\n")
    assert next(line for line in lines if "pgdn page" in line).strip(" │┃╰╯─").startswith(("esc", "enter"))
