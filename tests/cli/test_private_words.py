"""Words of an ignored file, and credentials, reach no committed file and no report."""

import json

import pytest

from tests.support import commit, tree

KEY = "PASSWORD=Vv3nR8wKq1x"
MINE = f"Deploys go out on Friday for Quokka with {KEY} set."


def answer(run, reply, *kind):
    (packet,) = run("audit", "packets", "--json", *kind).json
    assert run("audit", "answer", packet["id"], "-", input=json.dumps(reply)).code == 0


@pytest.fixture
def project(write, root):
    write({".gitignore": "CLAUDE.local.md\n", "src/a.py": "DAY = 'Monday'\n"})
    write({"CLAUDE.md": "# Rules\n\nDeploys go out on Tuesday.\n", "CLAUDE.local.md": f"# Mine\n\n{MINE}\n"})
    commit(root)


@pytest.fixture
def pair(project, run):
    sides = {
        "a": ("CLAUDE.md", "Deploys go out on Tuesday."),
        "b": ("CLAUDE.local.md", "on Friday for Quokka"),
    }
    found = {name: {"path": path, "quote": quote} for name, (path, quote) in sides.items()}
    fix = {"path": "CLAUDE.md", "old": "Tuesday", "new": "Friday for Quokka"}
    answer(
        run, {"findings": [{"kind": "conflict", "subject": "Day", "reason": "Differ.", "fix": fix, **found}]}
    )
    return run("conflicts", "list", "--json").json[0]["id"]


def test_keeping_a_private_passage_copies_none_of_it(pair, run, root):
    before, keep = tree(root), ("--keep", "CLAUDE.local.md:3")
    assert "git ignores CLAUDE.local.md" in run("conflicts", "settle", "Day", *keep).err
    assert "git ignores CLAUDE.local.md" in run("conflicts", "resolve", pair, *keep, "--use-fix").err
    assert tree(root) == before
    assert run("conflicts", "settle", "Day", "--keep", "CLAUDE.md:3").code == 0


@pytest.mark.parametrize(
    "report", ["inbox --format markdown", "check --format sarif", "check --format github"]
)
def test_a_report_for_others_quotes_no_private_file(pair, run, report):
    told = run(*report.split())
    assert "Quokka" in run("check").out and "Quokka" not in told.out and "private" in told.out + told.err


def test_a_pair_is_listed_without_its_credential(pair, run):
    for words in (["list"], ["list", "--json"], ["subjects"], ["subjects", "--json"]):
        assert "Quokka" in (told := run("conflicts", *words).out) and "Vv3nR8" not in told


def test_a_shared_claim_has_none_of_the_models_words_from_a_private_file(project, run, root):
    run("share")
    claim = {
        "path": "CLAUDE.md",
        "quote": "Deploys go out on Tuesday.",
        "verdict": "false",
        "subject": "Quokka",
    }
    claim |= {"reason": "It is for Quokka.", "proof": {"path": "src/a.py", "quote": "DAY = 'Monday'"}}
    answer(run, {"claims": [claim | {"fix": {"old": "Tuesday", "new": "Monday for Quokka"}}]}, "--code")
    shared = b"".join(data for name, data in tree(root).items() if name.startswith(".memdesk/"))
    assert b"Monday" in shared and b"Quokka" not in shared
    assert "It is for Quokka." in run("check", "--code", "disproved").out


def test_a_credential_is_not_promoted_into_a_file_that_git_takes(project, run, root):
    for session in "ab":
        run("staging", "add", f"Log in with {KEY}", "--session", session, "--type", "correction")
    (candidate,) = run("staging", "list", "--json").json
    assert "seems to hold a credential" in run("staging", "promote", candidate["id"]).err
    assert KEY not in (root / "CLAUDE.md").read_text()
