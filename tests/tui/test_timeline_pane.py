import re
from dataclasses import replace

import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from memdesk.core.timeline.form import form_of
from tests.cli.test_timeline_from_files import write_history


def test_a_new_entry_is_recorded_revised_and_undone(ui, ws):
    ui.press("1", "n").type("Bake at dawn").press("tab").type("Ovens are free.").press("ctrl+s")
    assert ws.ledger.head("2026-09-bake-at-dawn") is None
    ui.press("enter", "e").type("!").press("enter", "enter")
    titles = [version.entry.title for version in ws.timeline.versions("2026-09-bake-at-dawn")]
    assert titles == ["Bake at dawn", "Bake at dawn!"]
    ui.press("z", "enter")
    assert ws.timeline.head("2026-09-bake-at-dawn").entry.title == "Bake at dawn"


def test_a_refused_form_comes_back_with_what_was_typed(ui):
    ui.press("1", "n").type("No summary").press("enter")
    assert ui.dialog == "Form"
    assert ui.app.screen.values["title"] == "No summary"
    assert "✗" in ui.text
    assert ui.press("escape").dialog == "Form"
    assert ui.press("escape").dialog is None


def test_a_conflict_shows_the_new_head_and_keeps_the_draft(ui, ws):
    ui.find("1", "ledger").press("e").type(" mine")
    head = ws.timeline.head("gift-card-ledger")
    ws.writer.apply(
        ws.timeline.plan_save(replace(form_of(head.entry), summary="A rival's words"), head), "agent"
    )
    ui.press("enter")
    assert "A rival's words" in ui.text
    assert ui.app.screen.values["title"].endswith(" mine")
    ui.press("enter", "enter")
    versions = ws.timeline.versions("gift-card-ledger")
    assert versions[1].entry.summary == "A rival's words"
    assert versions[2].entry.title.endswith(" mine")


def test_superseding_reverting_and_retracting_append_versions(ui, ws):
    ui.find("1", "ledger").press("r", "enter", "x", "enter", "s", "enter")
    ui.type("Balances").press("tab").type("One column.").press("ctrl+s", "enter")
    statuses = [version.entry.status for version in ws.timeline.versions("gift-card-ledger")]
    assert statuses == ["proposed", "reverted", "retracted", "superseded"]
    assert ws.timeline.head("2026-09-balances").entry.supersedes == "gift-card-ledger"
    assert "Supersession" in ui.text


def test_an_uncovered_decision_is_one_key_from_a_draft(ui, ws):
    before = ws.timeline.uncovered_count()
    ui.find("1", "status:uncovered codebase").press("d", "enter", "enter")
    assert ws.timeline.uncovered_count() == before - 1
    assert str(ui.pane.current.head.entry.occurred) == "2026-05-04"


def test_any_two_versions_can_be_compared(ui):
    ui.find("1", "tag:realtime").press("v", "enter", "enter")
    assert "- status: proposed" in ui.text
    assert "+ status: adopted" in ui.text


def test_purge_needs_its_name_typed(ui, ws):
    ui.find("1", "ledger").press("X", "enter")
    assert ws.ledger.head("gift-card-ledger")
    ui.type("purge").press("enter")
    assert ws.ledger.head("gift-card-ledger") is None


def test_a_folder_of_records_is_adopted_with_one_question(corpus, start, ws):
    corpus("adr/govuk-aws")
    ui = start().press("1", "A")
    assert "Question 1 of 1" in ui.text
    assert "0003-aws" in ui.text
    ui.press("a", "enter", "enter")
    assert (ws.ledger.count(), ws.timeline.uncovered_count()) == (38, 0)


def test_the_preview_of_an_edit_marks_only_the_fields_that_change(ui):
    text = ui.find("1", "ledger").press("e").type("!").press("enter").text
    assert "+ title: Keep gift card balances in a ledger!" in text
    assert "status: proposed" in text
    assert "- status" not in text


def test_a_rivals_long_version_can_be_read_beside_the_whole_form(sample, start, ws):
    ui = start((80, 24)).find("1", "ledger").press("e").type(" mine")
    head, summary = ws.timeline.head("gift-card-ledger"), "\n".join(f"Point {n}." for n in range(12))
    ws.writer.apply(ws.timeline.plan_save(replace(form_of(head.entry), summary=summary), head), "agent")
    assert "Entry" in ui.press("enter").text
    assert "Point 11." not in ui.text
    assert "Point 11." in ui.press(*["pagedown"] * 4).text


def test_the_pane_opens_filled_from_git_and_one_key_adopts_a_row_with_its_history(write, root, start, ws):
    write_history(write, root)
    ui = start().press("1", "G")
    assert "by 2026-03-04" in ui.text and "proposed → adopted" in ui.text and ws.ledger.count() == 0
    assert re.search(r"- .?Slow", ui.text) and "+ Late." in ui.text
    assert "the day of the first commit" in ui.press("a").text
    ui.press("enter")
    assert [version.entry.status for version in ws.timeline.versions("2026-03-1-use-sqs")] == [
        "proposed",
        "proposed",
        "adopted",
    ]


@pytest.mark.parametrize("size", [(120, 36), (80, 24)], ids=["wide", "small"])
def test_a_timeline_from_git_as_a_picture(write, root, start, snapshot, size):
    write_history(write, root)
    ui = start(size).press("1", "g", "j")
    assert "adopted → superseded" in ui.text
    assert normalize_svg(ui.svg()) == snapshot.use_extension(SVGImageExtension)
