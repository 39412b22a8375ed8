"""What the files and git tell of decisions, before any is an entry."""

import pytest

from memdesk.core.history.standing_rules import reverses
from tests.support import commit, git

OTHERS = [f"Never deploy service {name} on a {day}." for name in "abcde" for day in ("Friday", "Sunday")]
RECORD = "# 1. Use SQS\n\n## Status\n\n{}\n\n## Context\n\n{}\n\n## Decision\n\nWe use SQS.\n"


def day(number):
    return f"2026-03-{number:02}T10:00:00Z"


def rules(*own):
    return "# Rules\n\n" + "".join(f"- {rule}\n" for rule in (*OTHERS, *own))


def write_history(write, root):
    reformatted = "## Rules\r\n\r\n" + " ".join(f"**{rule}**" for rule in reversed(OTHERS))
    texts = [
        rules(),
        rules("Use npm for every install."),
        reformatted + "\r\n\r\n* Use `npm` for\r\n  every install\r\n",
        rules("Use pnpm for every install."),
        rules("Use pnpm for every install.", "Always squash comits before merging."),
        rules("Use pnpm for every install.", "Always squash commits before merging.")
        + "\n## Layout\n\n- `src/`: the code\n",
        rules("Use pnpm for every install."),
    ]
    for number, text in enumerate(texts, 1):
        write({"CLAUDE.md": text}), commit(root, day(number))
    for number, text in enumerate(
        [("Proposed", "Slow."), ("Proposed", "*Slow.*"), ("Proposed", "Late."), ("Accepted", "Late.")], 11
    ):
        write({"docs/adr/0001-sqs.md": RECORD.format(*text)}), commit(root, day(number))


@pytest.fixture
def told(run):
    def listed(**where):
        rows = run("timeline", "list", "--files", "--json", **where).json["from_files"]
        return [(row["occurred"], row["status"], row["versions"], row["title"]) for row in rows]

    return listed


def test_each_commit_that_decides_is_one_row_and_looking_stores_nothing(run, write, root, told):
    write_history(write, root)
    expected = [
        ("by 2026-03-01", "adopted", 1, "CLAUDE.md begins, with 10 rules"),
        ("by 2026-03-02", "superseded", 2, "Use npm for every install."),
        ("by 2026-03-04", "adopted", 2, "Use pnpm for every install."),
        ("by 2026-03-05", "reverted", 3, "Always squash comits before merging."),
        ("by 2026-03-07", "reverted", 3, "Removed: Always squash commits before merging."),
        ("by 2026-03-11", "adopted", 3, "1. Use SQS"),
    ]
    assert told() == expected
    git(root, "mv", "CLAUDE.md", "AGENTS.md"), write({"CLAUDE.md": "@AGENTS.md\n"}), commit(root, day(20))
    assert told() == expected
    assert (
        '"sources":0,"versions":0' in run("timeline", "export").out
        and "from_files" not in run("timeline", "list", "--json").json
    )


@pytest.mark.parametrize("shared", [False, True])
def test_adopting_a_row_makes_its_history_the_versions_of_an_entry(run, write, root, told, shared):
    write_history(write, root)
    if shared:
        run("share")
    rows = run("timeline", "list", "--files", "--json").json["from_files"]
    assert run("timeline", "adopt", rows[2]["source"], rows[5]["source"], "--occurred", "git").code == 0
    rule, record = (
        run("timeline", "history", e["entry"], "--json").json["entries"]
        for e in run("timeline", "list", "--json").json["entries"]
    )
    assert [version["summary"] for version in rule] == [
        "Use npm for every install.",
        "Use pnpm for every install.",
    ]
    assert [(v["status"], v["occurred"]) for v in record] == [
        *[("proposed", "2026-03-11")] * 2,
        ("adopted", "2026-03-11"),
    ]
    assert record[1]["recorded_at_ms"] - record[0]["recorded_at_ms"] == 2 * 86_400_000
    assert len(told()) == 4 and run("undo").code == 0
    assert {entry["status"] for entry in run("timeline", "list", "--json").json["entries"]} == {"retracted"}


def test_a_decision_in_a_note_keeps_its_versions_when_it_is_reworded(write, root, told):
    for number, size in enumerate((5, 8), 1):
        write({"memory/MEMORY.md": f"# Memory\n\n## Decisions\n\n- Pool {size} connections.\n"})
        commit(root, day(number))
    assert told() == [("by 2026-03-01", "adopted", 2, "Pool 8 connections.")]


def test_a_rule_that_is_only_condensed_still_stands(write, root, told):
    long = "Never edit the migration journal by hand, since the schema tool generates it on every run."
    for number, text in enumerate([rules(), rules(long), rules("Never edit the migration journal.")], 1):
        write({"CLAUDE.md": text}), commit(root, day(number))
    assert [row[:3] for row in told()[1:]] == [("by 2026-03-02", "adopted", 2)]


@pytest.mark.parametrize(
    "place", ["docs/deploys.md", ".claude/skills/deploy/SKILL.md", ".claude/rules/deploy.md"]
)
def test_rules_that_move_to_another_loaded_file_decide_nothing(write, root, told, place):
    write({"CLAUDE.md": rules()}), commit(root, day(1))
    header = "---\nname: deploy\ndescription: Deploys\n---\n"
    write({"CLAUDE.md": "@docs/deploys.md\n", place: header + rules()}), commit(root, day(2))
    assert [row[:3] for row in told()] == [("by 2026-03-01", "adopted", 1)]


def test_a_forgotten_rule_does_not_come_back_from_git(run, write, root, told):
    for number, text in enumerate([rules(), rules("Always log in with zebrafinch.")], 1):
        write({"CLAUDE.md": text}), commit(root, day(number))
    run("forget", run("search", "zebrafinch", "--json").json[0]["id"], "--yes"), commit(root, day(3))
    assert [title for *_, title in told()] == ["CLAUDE.md begins, with 10 rules"]


def test_a_shallow_clone_shows_what_stood_at_its_oldest_commit(write, root, scratch, told):
    write_history(write, root)
    git(scratch, "clone", "-q", "--depth", "1", root.as_uri(), "shallow")
    assert [row[0] for row in told(at=scratch / "shallow")] == ["by 2026-03-14"] * 2


@pytest.mark.parametrize(
    ("old", "new", "reversed"),
    [
        ("Always squash commits.", "Never squash commits.", True),
        ("Indent with tabs.", "Indent with spaces.", True),
        ("Keep coverage above 80%.", "Keep coverage above 90%.", True),
        ("Don't squash commits.", "Never squash the commits.", False),
        ("Put tests in `src/tests/`.", "Put tests in `lib/tests/`.", False),
        ("Run the linter.", "Run the linter before you push.", False),
    ],
)
def test_only_another_value_or_the_opposite_reverses_a_rule(old, new, reversed):
    assert reverses(old, new) == reversed
