import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdesk.core.formats.loading import Loads
from memdesk.core.health.checking import as_findings
from memdesk.core.health.findings import Cause, Harm, Level
from memdesk.core.health.inbox import MOST_ITEMS, Grouping
from memdesk.core.health.rule import Hit
from memdesk.store.review.registry import all_rules
from tests.support import commit, git, tree

CODE = "print('a line that is long enough for git to follow it')\n"


@pytest.fixture
def project(write, root):
    notes = {f".claude/memory/note{n}.md": f"# Note {n}\n\nThe job is `jobs/job{n}.py`.\n" for n in range(30)}
    index = "".join(f"- [Note {n}](note{n}.md)\n" for n in range(28))
    write({"CLAUDE.md": "- Start in `src/start.py`.\n- Deploy with `src/ship.py`.\n", **notes})
    write(
        {".claude/memory/MEMORY.md": index, "src/start.py": CODE, "src/ship.py": "x\n", "jobs/keep.py": "y\n"}
    )
    write({f"jobs/job{n}.py": f"job = {n}\n" for n in range(30)})
    commit(root)
    git(root, "mv", "src/start.py", "src/main.py")
    git(root, "rm", "-q", "src/ship.py", *(f"jobs/job{n}.py" for n in range(30)))
    commit(root, "2026-02-01T00:00:00Z")


def test_many_findings_are_a_few_items_with_what_always_loads_first(project, run):
    items = run("inbox", "--json").json
    assert [(item["loads"], item["count"], item["findings"][0]["code"]) for item in items] == [
        ("always", 1, "missing-path"),
        ("always", 1, "missing-path"),
        ("demand", 2, "orphan"),
        ("demand", 30, "missing-path"),
    ]
    assert items[0]["actions"][0] | {"label": ""} == {"name": "rewrite", "label": "", "sure": True}
    assert not any(action["sure"] for action in items[1]["actions"])
    listed = [finding for item in items for finding in item["findings"]]
    due = [finding for finding in run("check", "--json").json if finding["level"] != "hint"]
    assert sorted(map(json.dumps, listed)) == sorted(map(json.dumps, due))
    assert f"# {items[3]['title']}\n" in run("check").out


def test_a_review_ends_and_is_undone_whole(project, run, root):
    before, (_, gone, orphans, notes) = tree(root), run("inbox", "--json").json
    assert "+- Start in `src/main.py`." in run("inbox", "apply", "--sure", "--dry-run").out
    assert "has no ready fix" in run("inbox", "apply", gone["id"]).err and tree(root) == before
    run("inbox", "apply", "--sure")
    run("inbox", "apply", gone["id"], "--with", "remove-passage")
    run("inbox", "apply", orphans["id"])
    assert [item["id"] for item in run("inbox", "--json").json] == [notes["id"]]
    run("inbox", "apply", notes["id"], "--with", "dismiss", "--reason", "They run elsewhere")
    assert run("inbox").out == "nothing needs you\n"
    assert (root / "CLAUDE.md").read_text() == "- Start in `src/main.py`.\n"
    assert [run("undo").code for _ in range(4)] == [0] * 4
    assert tree(root) == before and len(run("inbox", "--json").json) == 4


def test_an_item_opens_into_parts_that_are_answered_alone(project, run):
    notes = run("inbox", "--json").json[-1]
    parts = run("inbox", notes["id"], "--json").json
    assert [part["count"] for part in parts] == [1] * 30
    assert run("inbox", "apply", parts[0]["id"], "--with", "snooze").code == 0
    assert run("inbox", "--json").json[-1] | {"findings": 0, "paths": 0, "title": 0} == notes | {
        "findings": 0, "paths": 0, "title": 0, "count": 29
    }  # fmt: skip
    assert "no item of the inbox has the id 0" in run("inbox", "apply", "0").err


def test_the_report_for_a_pull_request_has_what_is_new_as_plain_text(project, write, run, root):
    write({".claude/memory/@all_[x](y).md": "A note.\n"})
    commit(root, "2026-03-01T00:00:00Z")
    report = run("inbox", "--since", "HEAD~1", "--format", "markdown").out
    assert report.startswith("### memdesk: 1 item to decide") and "src/" not in report
    assert "@\u200ball\\_\\[x\\](y).md" in report and "@all" not in report


def test_a_shared_dismissal_carries_its_reason(project, run, root):
    run("share")
    run(
        "inbox", "apply", run("inbox", "--json").json[1]["id"], "--with", "dismiss", "--reason", "Built by CI"
    )
    assert any(b"Built by CI" in data for name, data in tree(root).items() if name.startswith(".memdesk/"))


def findings_of(rows):
    rules = list(all_rules().values())
    hits = [
        (
            rules[code % len(rules)],
            Hit(f"{path}.md", line, "", cause=Cause(f"c{cause % 3}:{cause}", "") if cause else None),
        )
        for line, (code, path, cause) in enumerate(rows)
    ]
    return list(as_findings(hits, ""))


def loads(path):
    return list(Loads)[int(path[:-3]) % 4]


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 40), st.just(0) | st.integers(1, 60)), max_size=400)
)
def test_any_findings_make_a_short_ordered_list_that_never_grows(rows):
    grouping, findings = Grouping(all_rules(), loads, lambda _: 0), findings_of(rows)
    items = grouping.items(findings)
    listed = [key for item in items for key in item.keys]
    assert len(items) <= MOST_ITEMS and len(listed) == len(set(listed))
    assert {finding.key for finding in findings if finding.level is not Level.HINT} <= set(listed)
    position = {key: number for number, item in enumerate(items) for key in item.keys}
    wrong = [f for f in findings if f.harm is Harm.WRONG and f.key in position and not f.cause]
    always, demand = (
        [position[f.key] for f in wrong if loads(f.path) == how] for how in ("always", "demand")
    )
    assert max(always, default=-1) < min(demand, default=len(items))
    while items:
        answered, *rest = items
        findings = [finding for finding in findings if finding.key not in answered.keys]
        items = grouping.items(findings, {item.id for item in rest})
        assert len(items) <= len(rest)


def test_a_run_with_nothing_new_runs_no_rule_and_any_input_that_moves_is_seen(
    project, write, run, root, monkeypatch
):
    def counts():
        return [item["count"] for item in run("inbox", "--json").json]

    write(
        {
            ".gitignore": "build/\n",
            "build/a.md": "",
            ".claude/memory/tips.md": "- [Plan](../../build/plan.md)\n",
        }
    )
    write({".claude/memory/MEMORY.md": "- [Plan](../../build/plan.md)\n"})
    counts()
    with monkeypatch.context() as patch:
        patch.setattr("memdesk.store.review.checker.Checker.run", None)
        before = sum(counts())
    write({"build/plan.md": "It is ignored by git.\n"})
    assert sum(counts()) < before
    before = sum(counts())
    write({"src/ship.py": "x\n"})
    assert sum(counts()) == before - 1
    git(root, "rm", "-q", "jobs/keep.py", "src/main.py")
    assert not any(action["sure"] for item in run("inbox", "--json").json for action in item["actions"])
