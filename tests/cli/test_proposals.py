import json

import pytest

from memdesk.cli.mcp.review_tools import PROPOSE, REVIEW
from tests.layers import fact, layer
from tests.support import apply, commit, git, tree

INDEX = "- [Deploys](deploys.md) — via Heroku\r\n- Tests run with npm\r\n  on Node 18.\r\n- Tabs win.\r\n"
NOTE = "---\nname: Deploys\ndescription: Where it runs\n---\n\nIt runs on a dyno. Ask Sam first. Go on.\n"


@pytest.fixture
def propose(run, write):
    write({"memory/MEMORY.md": INDEX, "memory/deploys.md": NOTE, "src/app.py": "x = 1\n"})

    def run_propose(name, old, new, *flags):
        return run(
            "propose", f"memory/{name}", "--old", old, "--new", new, "--reason", "Why", "--json", *flags
        )

    return run_propose


def states(run):
    return [proposal["state"] for proposal in run("proposals", "list", "--json").json]


@pytest.mark.parametrize(
    ("name", "old", "new", "was", "now"),
    [
        ("MEMORY.md", "npm on Node 18", "pnpm", "npm\r\n  on Node 18", "pnpm"),
        ("MEMORY.md", "via Heroku", "via Fly", "via Heroku", "via Fly"),
        ("MEMORY.md", "Tabs win.", "", "- Tabs win.\r\n", ""),
        ("MEMORY.md", "- Tabs win.\n", "", "- Tabs win.\r\n", ""),
        ("MEMORY.md", "- Tabs win.", "- Tabs lose.\n- Spaces win.", "win.", "lose.\r\n- Spaces win."),
        ("deploys.md", "Ask Sam first.", "", "Ask Sam first. ", ""),
        ("deploys.md", "Where it runs", "", "description: Where it runs\n", ""),
        ("deploys.md", "it runs", "it runs: #1", "Where it runs", '"Where it runs: #1"'),
    ],
)
def test_a_proposal_changes_only_its_words_once_applied_and_is_undone(
    propose, run, root, name, old, new, was, now
):
    before, path = tree(root), f"memory/{name}"
    id = propose(name, old, new).json["id"]
    (listed,) = run("proposals", "list", "--json").json
    assert listed.items() >= {"id": id, "path": path, "old": old, "new": new, "reason": "Why"}.items()
    assert "@@" in run("proposals", "apply", id, "--dry-run").out
    assert tree(root) == before
    assert run("proposals", "apply", id).code == 0
    assert tree(root) == before | {path: before[path].replace(was.encode(), now.encode())}
    assert (states(run), run("proposals", "apply", id).code) == ([], 1)
    run("undo")
    assert (tree(root), states(run)) == (before, ["waiting"])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("MEMORY.md", "Yarn", "pnpm"), "does not stand"),
        (("MEMORY.md", "win", "x", "--evidence", "../secret:1"), "outside the project"),
        (("deploys.md", "runs", "ran"), "more than once, from line 3"),
        (("MEMORY.md", " ", "x"), "blank"),
        (("MEMORY.md", "npm", " npm"), "must differ"),
        (("MEMORY.md", "npm", "x" * 9000), "shorten"),
        (("../src/app.py", "1", "2"), "no memory or instruction file"),
        (("../../home/.profile", "1", "2"), "no memory or instruction file"),
    ],
)
def test_a_proposal_that_could_not_be_applied_is_refused_with_the_cause(propose, run, arguments, said):
    outcome = propose(*arguments)
    assert (outcome.code, said in outcome.err, states(run)) == (1, True, [])


def test_a_repeat_adds_nothing_and_a_rejected_proposal_does_not_come_back(propose, run):
    id = propose("MEMORY.md", "Tabs win", "Spaces win").json["id"]
    assert (propose("MEMORY.md", "Tabs  win", "Spaces win").json["id"], states(run)) == (id, ["waiting"])
    run("proposals", "reject", id)
    assert "rejected" in propose("MEMORY.md", "Tabs win", "Spaces win").err
    assert states(run) == []


def test_a_proposal_follows_its_text_and_is_outdated_once_that_is_gone(propose, run, write, root):
    ids = [propose("MEMORY.md", *change).json["id"] for change in (("npm", "pnpm"), ("Tabs", "Spaces"))]
    write({"memory/MEMORY.md": "- New.\n- Tabs win.\n- Tests run with pnpm\n"})
    assert states(run) == ["waiting", "outdated"]
    assert "outdated" in run("proposals", "apply", *ids).err
    run("proposals", "apply", ids[1])
    assert (root / "memory/MEMORY.md").read_text() == "- New.\n- Spaces win.\n- Tests run with pnpm\n"


@pytest.mark.parametrize(
    ("old", "new", "since"),
    [("Port is 80", "Port is 81", "Port is 8080."), ("Node 18", "Node 20", "Node 18.2")],
)
def test_a_proposal_is_outdated_once_its_words_are_part_of_longer_ones(propose, run, write, old, new, since):
    write({"memory/MEMORY.md": f"- {old}.\n"})
    id = propose("MEMORY.md", old, new).json["id"]
    write({"memory/MEMORY.md": f"- {since}\n"})
    assert (states(run), run("proposals", "apply", id).code) == (["outdated"], 1)


def test_a_proposal_for_part_of_a_path_is_outdated_once_the_path_is_another(propose, run, write):
    write({"memory/MEMORY.md": "- See app.py.\n"})
    propose("MEMORY.md", "app.py", "src/app.py")
    write({"memory/MEMORY.md": "- See lib/app.py.\n"})
    assert states(run) == ["outdated"]


def test_a_proposal_is_a_finding_whose_fix_applies_it_and_whose_dismissal_rejects_it(propose, run, root):
    def found(*flags):
        return [row for row in run("check", "--json", *flags).json if row["code"] == "proposal"]

    propose("MEMORY.md", "Tabs win", "Spaces win", "--evidence", "src/app.py:1")
    assert [row["proof"]["quote"] for row in found()] == ["x = 1"]
    run("fix", "proposal", "--with", "snooze")
    assert (found(), states(run)) == ([], ["waiting"])
    run("undo")
    run("fix", "proposal", "--with", "dismiss")
    assert (states(run), len(found("--hidden"))) == ([], 1)
    assert "rejected" in propose("MEMORY.md", "Tabs win", "Spaces win").err
    run("fix", "proposal", "--with", "unhide")
    assert run("fix", "proposal").code == 0
    assert "Spaces win" in (root / "memory/MEMORY.md").read_text() and states(run) == []


def test_two_proposals_for_the_same_words_are_not_applied_together(propose, run, root):
    before = tree(root)
    ids = [propose("MEMORY.md", "Tabs win", new).json["id"] for new in ("Spaces win", "Both win")]
    assert "overlaps" in run("proposals", "apply", *ids).err
    assert tree(root) == before


def test_archives_confirmations_and_edits_are_applied_as_one_write(propose, run, write):
    write({"memory/old.md": "---\nname: Old\nwritten_at: 2024-01-01\n---\nRye is baked first.\n"})
    asked = (("memory/deploys.md", "archive"), ("memory/old.md", "confirm"))
    ids = [
        run("propose", id, "--action", action, "--reason", "Why", "--json").json["id"] for id, action in asked
    ]
    assert "stale" in [finding["code"] for finding in run("check", "--json").json]
    assert run("proposals", "apply", propose("MEMORY.md", "Tabs", "Spaces").json["id"], *ids).code == 0
    assert [m["title"] for m in run("list", "--json").json if m["status"] == "archived"] == ["Deploys"]
    assert "stale" not in [finding["code"] for finding in run("check", "--json").json]


def test_a_proposal_does_not_get_round_the_guard_on_a_core_fact(run, write):
    write(layer(fact("whole-cents", tier="core")))
    id = run("propose", "whole-cents", "--action", "archive", "--reason", "Why", "--json").json["id"]
    assert (run("proposals", "apply", id).code, run("proposals", "apply", id, "--force").code) == (1, 0)


@pytest.mark.parametrize("decision", [None, "reject"])
@pytest.mark.parametrize("name", ["MEMORY.md", "deploys.md"])
def test_forget_reaches_a_proposal_that_quotes_one_word(propose, run, scratch, name, decision):
    id = propose(name, "Heroku" if name == "MEMORY.md" else "dyno", "zebrafinch").json["id"]
    propose("MEMORY.md", "Tabs", "Spaces")
    if decision:
        run("proposals", decision, id)
    assert run("forget", "memory/deploys.md", "--yes").code == 0
    assert not [name for name, data in tree(scratch / "store").items() if b"zebrafinch" in data]
    assert states(run) == ["waiting"]


def test_the_brief_is_silent_when_all_is_well_or_there_is_no_memory(run, write):
    assert (run("brief").code, run("brief").out, run("brief", "--for", "cursor").json) == (0, "", {})
    write({"MEMORY.md": "- Tabs win.\n"})
    assert run("brief").out == ""


def test_the_brief_has_twenty_lines_at_most_and_none_of_a_models_words(run, write, ws):
    write(
        {
            "MEMORY.md": "".join(f"- The kiln listens on port {7000 + n}.\n" for n in range(2))
            + "- Tabs win.\n"
        }
    )
    run("propose", "MEMORY.md", "--old", "Tabs", "--new", "zebrafinch", "--reason", "zebrafinch")
    said = run("brief").out
    assert 'MEMORY.md:1 "The kiln listens on port 7000." seems to disagree with MEMORY.md:2' in said
    assert "MEMORY.md:3" in said and "zebrafinch" not in said + run("brief", "--json").out
    assert json.loads(run("brief", "--for", "cursor").out) == {"additional_context": said.rstrip()}
    write({"MEMORY.md": "".join(f"- The kiln listens on port {7000 + n}.\n" for n in range(9))})
    assert len(run("brief").out.splitlines()) <= 1 + 9 // 2
    write({"MEMORY.md": "".join(f"- Oven{n}x is on.\n" for n in range(21))})
    ws.scanner.scan()
    for n in range(21):
        apply(ws, ws.proposals.plan_propose(ws.proposals.edit("MEMORY.md", f"Oven{n}x", "It", "Why")))
    assert len(run("brief").out.splitlines()) == 20


def test_an_index_line_that_cites_renamed_code_is_briefed_and_reviewed(run, write, root, ws):
    write({"memory/MEMORY.md": "- [Deploys](deploys.md) — see `src/ship.py`\n", "memory/deploys.md": NOTE})
    write({"src/ship.py": "x = 1\n"})
    git(root, "init")
    commit(root)
    git(root, "mv", "src/ship.py", "src/send.py")
    commit(root, "2026-02-01T00:00:00Z")
    assert 'memory/MEMORY.md:1 cites "src/ship.py", which is now "src/send.py"' in run("brief").out
    (line,) = REVIEW.call(ws, {})["memories"]
    PROPOSE.call(ws, {"path": line["path"], "old": "ship.py", "new": "send.py", "reason": "Renamed."})
    assert REVIEW.call(ws, {})["memories"] == []
