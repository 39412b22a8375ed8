import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from tests.subjects import PYTHON
from tests.support import commit, tree

INDEX = ".claude/agent-memory/builder/MEMORY.md"


def test_the_demo_has_all_four_orders(ui, ws):
    assert {pair.comparison.order for pair in ws.conflicts.all()} == {
        "before",
        "after",
        "same",
        "indeterminate",
    }
    assert "Order: indeterminate" in ui.find("3", "OAuth").text


def test_keeping_one_side_supersedes_the_other_and_can_be_undone(ui, ws, root):
    before = tree(root)
    pair = ui.find("3", "Heroku").pane.current.only_pair
    ui.press("A" if "Fly.io" in pair.a.text else "B", "enter")
    assert ws.memories.get("deploy-target").status == "superseded"
    assert not ui.pane.listing.keys
    ui.press("z", "enter")
    assert tree(root) == before
    assert ui.pane.current.only_pair.id == pair.id


def test_keeping_both_moves_on_to_the_next_pair_and_writes_no_file(ui, ws, root):
    before, keys = tree(root), list(ui.press("3").pane.listing.keys)
    ui.press("j", "d", "enter")
    assert list(ui.pane.listing.keys) == [keys[0], *keys[2:]] and keys[1] not in ws.conflicts.keys()  # noqa: SIM118
    assert ui.pane.current.only_pair.id == keys[2]
    assert tree(root) == before


def test_one_sentence_is_edited_and_the_outcome_recorded(ui, ws, read):
    entries = ws.ledger.count()
    ui.find("3", "webhooks").press("t", "e").type("retried 3").press("enter")
    ui.press(*["backspace"] * len("3 times.")).type("5 times.").press("ctrl+s", "enter")
    assert "retried 5 times." in read(INDEX)
    assert ws.ledger.count() == entries + 1


def test_a_pair_is_raised_as_a_thread(ui, read):
    ui.find("3", "Heroku").press("c", "enter")
    assert "- [ ] Contradiction:" in read("memory/continuity.md")


def test_a_staged_side_says_why_it_cannot_win(write, start):
    staged = "- [1×] [project] The gateway retries failed requests 3 times :: 2026-08-30 → 2026-08-30\n"
    write({"memory.md": "- The gateway retries failed requests 5 times\n", "staging.md": staged})
    assert "is staged and cannot win yet: seen once" in start().press("3").text


@pytest.fixture
def python(write, root):
    write({**PYTHON, "memory/tools.md": "Lint with ruff.\n"})
    commit(root, "2026-01-05T09:00:00Z")
    write(PYTHON)
    commit(root, "2026-03-02T10:00:00Z")
    return tree(root)


def test_a_subject_is_settled_and_recorded_in_one_write(python, start, ws, read, root):
    ui = start((80, 24)).press("3")
    assert "Python version: 5 places, 3 values" in ui.text and ".tool-versions:1  python 3.13.1" in ui.text
    ui.press("s", "enter", "j", "enter", "enter")
    assert "Python 3.13.1" in read("CLAUDE.md") and ws.ledger.count() == 1 and not ui.pane.listing.keys
    ui.press("z", "enter")
    assert tree(root) == python


def test_a_subject_opens_into_its_pairs_and_is_dismissed_whole(write, start, ws):
    write({"MEMORY.md": "".join(f"- The API listens on port {n}.\n" for n in (1, 2, 3))})
    ui = start().press("3")
    assert len(ui.pane.listing.keys) == 1 and "The API listens on port …: 3 places" in ui.text
    assert "more than one pair" in ui.press("A").status
    assert len(ui.press("p").pane.listing.keys) == 3
    ui.press("escape", "d", "enter")
    assert ws.conflicts.count() == 0


@pytest.mark.parametrize("theme", ["textual-dark", "textual-light"])
def test_a_subject_at_the_smallest_size(python, ws, start, snapshot, theme):
    ws.preferences.set("theme", theme)
    svg = start((80, 24)).press("3").svg()
    assert snapshot.use_extension(SVGImageExtension) == normalize_svg(svg)
