"""What a new user needs from the bars, the help and the rows, on a small terminal."""

import pytest

from memdesk.tui.diffs import wording_diff
from memdesk.tui.palette import palette_of
from tests.support import commit, git


def footer(ui):
    return ui.text.split("\n")[-1]


def test_the_bars_and_the_help_show_the_way_at_80_columns(sample, start):
    ui = start((80, 24), overview=True)
    assert set("⁰¹²³⁴⁵⁶⁷") <= set(ui.text.split("\n")[0])
    assert "enter apply" in footer(ui) and "S all sure ones" in footer(ui) and "select" not in footer(ui)
    assert ui.press("y").status == "y does nothing here; ? lists the keys."
    assert "5 then y" in ui.press("?").text
    assert "y why" in footer(ui.press("escape", "3")) and "s settle" in footer(ui)
    assert "esc show all" in footer(ui.find("6", "overdue"))
    assert "esc show all" not in footer(ui.press("escape"))


def test_gone_files_of_one_name_are_told_apart_and_traced(write, root, start):
    note = "rules_for_the_layout_of_every_package.md"
    write({f".claude/rules/{note}": "- Types are in `cli/types.ts`.\n- And in `web/types.ts`.\n"})
    write({"cli/types.ts": "one\n", "web/types.ts": "two\n", "cli/a.ts": "a\n", "web/b.ts": "b\n"})
    commit(root, "2026-08-20T00:00:00Z")
    git(root, "rm", "cli/types.ts", "web/types.ts")
    commit(root, "2026-08-21T00:00:00Z")
    ui = start(overview=True).press("6")
    rows = [line.split("││")[0] for line in ui.text.split("\n")[2:4]]
    assert "removed cli/types.ts" in rows[0] and "package.md:1" in rows[0]
    assert "removed web/types.ts" in rows[1] and "package.md:2" in rows[1]
    assert f"Why · .claude/rules/{note}:2" in ui.press("j", "y").text


def test_prose_in_the_tree_does_not_repeat_its_heading(write, start):
    write({"CLAUDE.md": "## Build\n\nRun the makefile first. Then wait.\n\n## Test\n\n- Use pytest.\n"})
    text = start().text
    assert "§ Build" in text and "· Run the makefile first." in text and "· Build" not in text


def test_a_change_to_hard_wrapped_text_is_read_as_one_paragraph():
    opening = "The service is deployed by the pipeline to the staging cluster on every"
    lines = wording_diff(f"{opening}\npush to main.\n", f"{opening} push\nto trunk.\n")
    assert [line.plain for line in palette_of("", True).wrap(lines, 200)] == [
        f"- {opening} push to main.",
        f"+ {opening} push to trunk.",
    ]


@pytest.mark.parametrize(("name", "option"), [("vim", "+5"), ("unknown", "memory.md")])
def test_an_editor_that_takes_a_line_opens_at_the_hit(name, option, write, start, tmp_path, monkeypatch):
    write(
        {"MEMORY.md": "- [Plan](plan.md)\n", "plan.md": "---\nname: Plan\n---\nOne.\n\nTwo.\n\nA quokka.\n"}
    )
    editor, given = tmp_path / name, tmp_path / "given"
    editor.write_text(f'#!/bin/sh\necho "$1" > "{given}"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", str(editor))
    start().find("5", "quokka").press("e")
    assert given.read_text().strip().endswith(option)
