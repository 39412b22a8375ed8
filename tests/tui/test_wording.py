import re

import pytest

HASH = re.compile(r"\b[0-9a-f]{8,}\b")


def test_a_preview_and_its_outcome_name_an_entry_by_its_words_and_the_journal_by_its_id(ui, ws):
    assert "Archive “The web app is deployed on Fly.io”" in ui.find("5", "Fly.io").press("a").text
    assert ui.press("enter").status == "✓ Archive “The web app is deployed on Fly.io” · z undoes it"
    assert "MEMORY.md#" in ws.journal.rows([str(*ui.app.written)])[0].summary


@pytest.mark.parametrize(
    ("pane", "words", "keys", "said"),
    [
        ("2", "courier", "p", "“The courier's sandbox is described in the…” cannot be promoted"),
        ("5", "Fly.io", "u", "“The web app is deployed on Fly.io” is not archived"),
        ("5", "Fly.io", "m enter enter", "as a conflict"),
        ("5", "Heroku", "h enter", "deploy-target already reads as that version"),
        ("2", "courier", "t enter", "already."),
    ],
)
def test_a_message_has_no_hash_and_no_command(ui, pane, words, keys, said):
    status = ui.find(pane, words).press(*keys.split()).status
    assert said in status
    assert not HASH.search(status)


def test_a_guard_asks_without_naming_a_flag(ui):
    text = ui.find("5", "Card payments").press("a").text
    assert "is still in use" in text
    assert "--force" not in text


def test_acting_on_a_row_whose_file_is_gone_says_so_and_drops_the_row(ui, root):
    ui.press("2", "j")
    (root / "self/staging.md").unlink()
    assert "…” is no longer in self/staging.md" in ui.press("x").status
    assert list(ui.pane.listing.keys) == [item.proposal.id for item in ui.app.ws.proposals.all()]


def test_an_edit_of_a_memory_that_is_gone_keeps_the_text_and_names_no_command(ui, root):
    ui.find("5", "Fly.io").press("i").type(" Mine")
    (root / ui.pane.current.path).unlink()
    text = ui.press("ctrl+s").text
    assert "that memory is no longer in its file" in text
    assert "Fly.io. Mine" in text
