import json
import threading
from itertools import combinations
from pathlib import Path

import pytest

from memdesk.store.files.claude import project_slug
from memdesk.store.files.places import user_settings_file
from memdesk.store.workspace import Workspace
from memdesk.tui.keymap import Keymap
from memdesk.tui.keys import ACTIONS
from memdesk.tui.picker import ProjectPicker
from tests.support import NOW, tree
from tests.tui import key_docs
from tests.tui.driver import Driver

HOSTILE = "[/] [@click=app.quit]x[/] [project] \x1b[2J\x1b]0;t\x07 \u202e $x {y}"


def test_it_opens_on_the_first_pane_that_has_something(write, start):
    write({"staging.md": "# Memory Staging\n\n- [2×] [project] Rye :: 2026-08-01 → 2026-08-30\n"})
    assert start().pane.name == "staging"


def test_every_pane_is_filled_by_the_demo(ui):
    assert all(pane.listing.keys for pane in ui.app.panes)
    assert not ui.app.warnings + ui.app.unreadable


def test_an_empty_pane_says_what_would_fill_it_and_no_key_breaks_it(start):
    ui = start((80, 24))
    for number, pane in enumerate(ui.app.panes):
        assert pane.empty[:12] in ui.press(str(number)).text
        for action in ui.app.keymap.within([pane.name]):
            ui.press(action.keys[0], "escape")
        ui.press("j", "G", "space", "enter", "escape")
        assert ui.dialog is None


@pytest.mark.parametrize("kind", ["adr", "continuity", "notes", "vault"])
def test_visiting_every_pane_of_the_corpus_changes_no_byte_and_no_mtime(kind, corpus, start):
    root = corpus(kind)

    def state():
        return tree(root), {path: path.stat().st_mtime_ns for path in root.rglob("*")}

    before = state()
    ui = start()
    for number in "1234567":
        ui.press(number, "j", "G")
    assert ui.app.panes["memories"].listing.keys
    ui.press("q")
    assert ui.app.return_code == 0
    assert state() == before


def test_hostile_text_is_shown_as_text_everywhere(write, start):
    write(
        {
            "MEMORY.md": f"- {HOSTILE} The limit is 3 retries.\n- [gone]([bold]x.md)\n",
            "[red]a.md": f"---\nname: '[/]'\ntype: decision\n---\n{HOSTILE} The limit is 5 retries.\n",
            "staging.md": f"# Memory Staging\n\n- [2×] [project] {HOSTILE} :: 2026-08-01 → 2026-08-30\n",
        }
    )
    ui = start((200, 50))
    for keys in ("2", "x", "escape e", "escape 5", "enter", "escape i", "escape s", "escape 3", "6", "1"):
        text = ui.press(*keys.split()).text
        assert not set(text) & set("\x1b\x07\u202e")
    assert "[/] [@click=app.quit]x[/] [project] ␛[2J" in ui.press("2").text
    ui.click("[@click")
    assert ui.app.is_running
    assert "[/] [b]" in ui.find("5", "[/] [b]").text


def test_a_huge_line_is_wrapped_only_as_far_as_it_is_read(write, start):
    write({"MEMORY.md": "- [Big](big.md)\n", "big.md": "word " * 60_000})
    ui = start().press("5")
    assert len(ui.app.view.reader.sheet().lines) < 100
    ui.press("tab", "pagedown", "pagedown")
    assert ui.app.view.reader.top > 50


def test_an_unreadable_file_is_named_and_hides_no_other(write, start):
    write({"MEMORY.md": "- Fine.\n", "latin.md": "café".encode("latin-1")})
    ui = start().press("5")
    assert "Fine." in ui.text
    assert "1 problem" in ui.text
    assert "latin.md:1" in ui.press("!").text


def test_a_fault_in_an_action_is_a_message_and_the_workbench_goes_on(ui, ws, monkeypatch):
    def full_disk(plan):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(ws.writer, "apply", full_disk)
    assert "No space left on device" in ui.press("4", "R", "enter").status
    assert ui.press("5").pane.name == "memories"


def test_slow_details_of_a_row_that_was_left_are_dropped(ui, ws, monkeypatch):
    first = ui.press("5").pane.current
    begun, left = threading.Event(), threading.Event()

    def follow(item):
        if item.id == first.id:
            begun.set()
            left.wait(30)
        return [(f"Late for {item.id}", [])]

    async def leave_while_it_loads():
        ui.app.view.show_detail()
        while not begun.is_set():
            await ui.pilot.pause(0)
        ui.app.perform("move.down")
        left.set()

    monkeypatch.setattr(ui.pane, "late", follow)
    ui.run(leave_while_it_loads())
    ui.settle()
    titles = [title for title, _ in ui.app.view.sections()]
    assert titles[-1] == f"Late for {ui.pane.current.id}"
    assert f"Late for {first.id}" not in titles


def test_a_folder_outside_the_project_is_read_only_after_the_person_trusts_it(write, start, tmp_path, ws):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/MEMORY.md").write_text("- From outside.\n")
    write({".claude/settings.json": json.dumps({"autoMemoryDirectory": str(tmp_path / "outside")})})
    ui = start()
    assert "outside the project?" in ui.text
    ui.press("escape")
    assert ws.memories.count() == 0
    assert "From outside." in ui.press("ctrl+o", "enter").press("5").text


def test_the_palette_runs_an_action_and_the_theme_is_remembered(ui, start):
    ui.press("ctrl+p").type("theme").press("enter").type("memdesk-light").press("enter")
    assert ui.app.theme == start().app.theme == "memdesk-light"


def test_the_mouse_switches_panes_picks_rows_and_runs_hints(ui):
    ui.click("Staging")
    ui.click("The courier")
    assert "sandbox" in ui.pane.current.content
    ui.click("reject")
    assert ui.dialog == "Page"
    ui.click("cancel")
    assert ui.dialog is None


def test_list_and_detail_stack_below_100_columns(ui):
    rows, reader = ui.app.view.rows, ui.app.view.reader
    assert rows.region.y == reader.region.y
    ui.resize(99, 24)
    assert rows.region.bottom == reader.region.y
    ui.resize(12, 5)
    ui.press("3", "?", "escape", "5", "n", "escape")
    assert ui.app.is_running


def test_keys_from_the_settings_reach_dispatch_and_the_footer(sample, start, root):
    user_settings_file().parent.mkdir(parents=True)
    user_settings_file().write_text('[keys]\nrefresh.apply_all = "z"\nnonsense = "y"\n')
    rebound = Workspace(root, clock=lambda: NOW)
    ui = start(workspace=rebound)
    assert 'no action "nonsense"' in ui.status
    assert "z refresh all" in ui.press("4").text
    assert ui.press("R").dialog is None
    assert "footers" in ui.press("z").text


def test_a_key_given_to_one_action_stays_with_actions_of_other_panes():
    keymap = Keymap({"staging.promote": "e,f1"})
    assert keymap.find("e", ["staging"]).id == keymap.find("f1", ["staging"]).id == "staging.promote"
    assert keymap.find("e", ["timeline"]).id == "timeline.edit"


def test_no_two_actions_wait_for_the_same_key():
    shared = [(a.id, b.id) for a, b in combinations(ACTIONS, 2) if a.meets(b) and set(a.keys) & set(b.keys)]
    assert shared == [("read", "overview.apply")]  # the Overview takes enter for itself


def test_every_action_of_the_table_exists_and_the_reverse(start):
    app = start().app
    for scope, owner in {"general": app, **{pane.name: pane for pane in app.panes}}.items():
        methods = {name.removeprefix("do_") for name in dir(owner) if name.startswith("do_")}
        assert methods == {action.verb for action in ACTIONS if action.scope == scope}


def test_the_page_of_keys_is_current():
    assert key_docs.PAGE.read_text(encoding="utf-8") == key_docs.render(), "run python -m tests.tui.key_docs"


@pytest.mark.parametrize(("keys", "chosen"), [("s h enter", Path("/c/-shop/memory")), ("escape", None)])
def test_the_picker_returns_the_project_chosen(keys, chosen):
    driver = Driver(ProjectPicker([Path("/c/-blog/memory"), Path("/c/-shop/memory")]))
    driver.press(*keys.split())
    driver.close()
    assert driver.app.return_value == chosen


def test_the_picker_leaves_the_home_folder_out_of_a_projects_name(tmp_path):
    folder = tmp_path / project_slug(Path.home() / "code/shop") / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").touch()
    driver = Driver(ProjectPicker([folder]))
    row = next(row for row in driver.text.split("\n") if "▸" in row)
    driver.close()
    assert row.split() == ["│▸", "code-shop", "1", "file", "│"]


def test_the_row_after_the_cursor_stays_in_view(sample, start):
    ui = start((80, 24)).press("6", *"j" * 8)
    lines = ui.text.split("\n")
    last = next(at for at, line in enumerate(lines) if line.startswith("╰")) - 1
    assert ui.pane.listing.cursor == 8 and lines[last - 1].startswith("│▸")


def test_a_message_too_long_for_the_status_line_is_shown_whole_until_the_next_key(sample, start):
    ui = start((80, 24)).press("5", "T")
    ui.until(lambda: ui.app.screen.query("Toast"))
    assert "was written" in ui.text
    ui.press("j").until(lambda: not ui.app.screen.query("Toast"))
    assert "was written" not in ui.text


def test_the_detail_of_an_empty_list_explains_the_pane_or_its_filter(start):
    ui = start()
    for number, pane in enumerate(list(ui.app.panes)[1:], 1):
        title, *rest = ui.press(str(number)).text.split("\n")[1:7]
        listed, detail = ("".join(side) for side in zip(*(line.split("││") for line in rest), strict=True))
        assert "What appears here" in title
        assert pane.empty[:12] in listed and pane.purpose[:18] in detail
    assert "tag:NAME" in ui.find("1", "rye").text


def test_without_colour_the_focus_is_shown_in_reverse(sample, start, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    ui = start()
    view = ui.app.view

    def reversed_titles():
        async def read():
            return [bool(view.get_style_at(box.region.x + 4, 1).reverse) for box in (view.rows, view.reader)]

        return ui.run(read())

    assert reversed_titles() == [True, False]
    ui.press("tab")
    assert reversed_titles() == [False, True]


@pytest.mark.parametrize("size", [(40, 10), (30, 6)])
def test_a_tiny_terminal_still_shows_the_row_under_the_cursor(size, sample, start):
    ui = start(size).press("3", "j")
    assert f"▸ {ui.pane.listing.draw(1).text.plain[:12]}" in ui.text
    assert "q quit" in ui.text


def test_trust_says_when_it_has_nothing_to_ask(ui):
    assert "waits for your trust" in ui.press("ctrl+o").status


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
def test_a_filter_typed_before_its_box_is_drawn_shows_from_its_start(sample, start, size):
    driver = start(size)
    for _ in range(5):
        assert "pantry" in driver.press("escape", "5", "/", *"pantry").text.split("\n")[-2]
