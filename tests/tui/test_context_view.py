import pytest
from pytest_textual_snapshot import SVGImageExtension, normalize_svg

from tests.cli.test_slim import API, HEAVY, TABLE
from tests.support import tree


@pytest.fixture
def shop(write):
    write({"CLAUDE.md": HEAVY, "GEMINI.md": "## [b]Tone[/b]\n\nBe brief.\n", "src/api/users.py": "\n"})
    write({".memdesk.toml": "context_budget = 1000\n"})


def test_the_list_of_files_shows_what_is_cut_and_why(write, start):
    write({"CLAUDE.md": "@gone.md\n", "AGENTS.md": "- [b]Rule[/b].\n" * 3000})
    shown = start((80, 24)).press("C", "f").text
    for words in ("Claude Code", "▓", "12,232 cut", "the import of gone.md names no file"):
        assert words in shown


def test_a_section_moves_by_key_and_the_view_comes_back(shop, start, read, root):
    before, ui = tree(root), start((80, 24))
    assert ".claude/rules/api.md" in ui.press("C", "j", "j", "enter").text
    assert "Claude Code starts with" in ui.press("enter").text
    assert API not in read("CLAUDE.md") and TABLE in read("CLAUDE.md")
    ui.press("escape", "z", "enter")
    assert tree(root) == before


def test_another_move_can_be_chosen(shop, start, read):
    start().press("C", "j", "j", "m", "down", "enter", "enter")
    assert API in read(".agents/notes/api.md")


def test_one_key_slims_the_agent_in_view(shop, start, read):
    ui = start().press("C", "S", "enter")
    assert len(read("CLAUDE.md")) < 1000
    assert "[b]Tone[/b]" in ui.press("tab").text


@pytest.mark.parametrize("theme", ["memdesk-dark", "memdesk-light"])
def test_the_view_at_the_smallest_size(shop, ws, start, snapshot, theme):
    ws.preferences.set("theme", theme)
    svg = start((80, 24)).press("C", "j", "j").svg()
    assert snapshot.use_extension(SVGImageExtension) == normalize_svg(svg)


def test_health_shows_how_two_copies_differ(write, start):
    rules = "- Use tabs.\n- Use pnpm.\n- Tag releases.\n- Indent by {}.\n"
    write({"CLAUDE.md": rules.format("two"), "AGENTS.md": rules.format("four")})
    ui = start()
    ui.find("6", "copies-differ")
    assert "- - Indent by two." in ui.text and "+ - Indent by four." in ui.text
