from tests.support import tree


def test_a_pass_promotes_rejects_reaps_and_is_undone(ui, root, read):
    before = tree(root)
    ui.press("2", "j", "p", "enter", "x", "enter", "r", "enter")
    assert "Wholesale customers" in read("self/memory.md")
    assert read("self/staging.md").count("×]") == 2
    assert "reaped 2 / promoted 1 / rejected 1 / waiting 2" in ui.status
    ui.press("z", "enter", "z", "enter", "z", "enter")
    assert tree(root) == before


def test_a_candidate_seen_once_says_why_it_cannot_be_promoted(ui, root):
    before = tree(root)
    ui.find("2", "sandbox").press("p")
    assert "needs a second session" in ui.status
    assert (ui.dialog, tree(root)) == (None, before)


def test_the_text_can_be_edited_before_promotion(ui, read):
    ui.find("2", "dependency").press("e").type(" to the app").press("ctrl+s", "enter")
    assert "Ask before adding a dependency to the app" in read("AGENTS.md")


def test_a_candidate_is_added_and_retyped(write, start, read):
    write({"staging.md": "# Memory Staging\n"})
    ui = start().press("2", "n").type("Rye on Mondays").press("tab", "tab").type("s1").press("enter", "enter")
    assert "[1×] [project] Rye on Mondays" in read("staging.md")
    ui.press("t").type("ref").press("enter", "enter")
    assert "[reference] Rye" in read("staging.md")


def test_a_line_appended_during_the_preview_survives_a_second_preview(ui, root, read):
    ui.press("2", "r")
    rival = "- [1×] [project] Appended by a rival :: 2026-09-01 → 2026-09-01\n"
    with (root / "self/staging.md").open("a", encoding="utf-8") as file:
        file.write(rival)
    ui.press("enter")
    assert "a file changed meanwhile" in ui.text
    assert "loyalty" in read("self/staging.md")
    ui.press("enter")
    assert "loyalty" not in read("self/staging.md")
    assert rival in read("self/staging.md")


def test_a_malformed_candidate_shows_its_place_and_cause(write, start):
    write({"staging.md": "# Memory Staging\n\n- [2×] [project] Tabs :: 3/4/2026 → 2026-08-30\n"})
    text = start().press("2").text
    assert "malformed" in text
    assert "staging.md:3" in text
    assert "3/4/2026" in text


def test_a_proposal_shows_its_diff_reason_and_code_and_is_applied_rejected_and_undone(ui, root, read):
    before, index = tree(root), ".claude/agent-memory/builder/MEMORY.md"
    text = ui.press("2").text
    for words in ("- Orders for the next", "close at 17:30.", "Example, written", '▸   3 closes = "17:30"'):
        assert words in text
    assert "a applies proposals" in ui.press("p").status
    ui.press("a", "enter")
    assert read(index) == before[index].decode().replace("16:00.", "17:30.")
    assert "± edit" in ui.press("z", "enter").text
    assert "± edit" not in ui.press("g", "x", "enter").text
    assert "± edit" in ui.press("z", "enter").text
    assert tree(root) == before


def test_selected_proposals_are_one_write_and_a_reason_is_only_text(write, run, start, read):
    write({"MEMORY.md": "- Rye on Mondays.\n- Spelt on Fridays.\n- Oats daily.\n"})
    for old, new in (("Mondays", "Sundays"), ("Fridays", "Saturdays"), ("daily", "weekly")):
        run("propose", "MEMORY.md", "--old", old, "--new", new, "--reason", "[@click=app.quit]x[/] \x1b[2J")
    write({"MEMORY.md": "- Rye on Mondays.\n- Spelt on Fridays.\n"})
    ui = start().press("2")
    assert "[@click=app.quit]x[/] ␛[2J" in ui.text
    assert "outdated" in ui.press("G", "a").status
    ui.press("g", "space", "space", "a", "enter")
    assert read("MEMORY.md") == "- Rye on Sundays.\n- Spelt on Saturdays.\n"
    ui.press("z", "enter")
    assert read("MEMORY.md") == "- Rye on Mondays.\n- Spelt on Fridays.\n"
