import os
from datetime import UTC, datetime

import pytest

from memdesk.core.evidence import wordings
from memdesk.store.git import wording_keys
from memdesk.store.workspace import Workspace
from tests.benchmarks import histories
from tests.support import commit, git, tree

OLD, NEW = "The API listens on port 8080.", "The API listens on port 9090."


def day(number):
    return f"2026-03-{number:02}T10:00:00Z"


@pytest.fixture
def save(root, write):
    write({"memory/MEMORY.md": "# Memory\n"})

    def commit_files(number, **files):
        for name, text in files.items():
            write({f"memory/{name}.md": text}) if text else (root / f"memory/{name}.md").unlink()
        return commit(root, day(number))

    return commit_files


@pytest.fixture
def span(run):
    def of(words):
        (found,) = run("why", words, "--json").json
        return tuple(found["known"].values())

    return of


@pytest.fixture
def pair(run):
    def only():
        (found,) = run("conflicts", "list", "--json").json
        older = {"before": "sentence_a", "after": "sentence_b"}.get(found["order"])
        return found.get(older), found["order_basis"], found["suggest"]

    return only


@pytest.mark.parametrize("shape", histories.SHAPES)
def test_no_shape_of_history_gives_a_wrong_order(shape):
    counts = histories.score(histories.SHAPES[shape], seed=1, rounds=1)
    assert counts["wrong"] == 0
    assert counts["decided"] >= 0.95 * counts["pairs"] > 0 if shape == "straight" else counts["pairs"]


def test_each_sentence_keeps_its_own_span_through_renames_moves_and_rewrapping(save, span, root):
    save(1, a="Tests run at night.\n")
    save(2, a="Tests run at night. Builds are cached.\n", MEMORY="- Logs are kept a week.\n")
    save(3, a=None, b="Tests run\r\nat night.  Builds are\r\ncached.\r\n")
    save(4, MEMORY="# Memory\n", c="Logs are kept a week. `[source_event: task:T-1]`\n")
    before = tree(root / ".git"), tree(root)
    assert span("Tests run") == (None, day(1), "git")
    assert span("Builds are") == span("Logs are") == (day(1), day(2), "git")
    assert (tree(root / ".git"), tree(root)) == before


def test_a_move_in_two_commits_and_a_second_copy_reach_back_to_the_first(save, run):
    save(1, a="Start.\n")
    save(2, a=f"Start. {OLD}\n", c="Use tabs.\n")
    save(3, a="Start.\n")
    save(4, b=f"{OLD}\n", c="Use tabs.\n\nUse tabs.\n")
    spans = [
        tuple(hit["known"].values()) for words in (OLD, "tabs") for hit in run("why", words, "--json").json
    ]
    assert spans == [(day(1), day(4), "git")] * 3


def test_git_says_which_side_was_committed_later_and_chooses_neither(save, pair, run):
    save(1, a=f"{OLD}\n")
    save(2, b=f"{NEW}\n")
    save(3, a=f"{OLD} Deploys are manual.\n")
    assert pair() == (OLD, "evidence", None)
    assert "B was committed later" in run("conflicts", "list").out


def test_a_written_time_after_the_other_sides_commit_suggests_the_newer(save, pair):
    save(1, a=f"{OLD}\n")
    save(20, b=f"---\nwritten_at: 2026-03-15\n---\n{NEW}\n")
    assert pair() == (OLD, "evidence", "memory/b.md")


def test_a_sentence_is_not_made_new_by_another_in_its_list_item(save, pair):
    save(1, MEMORY=f"- {OLD}\n")
    save(2, b=f"{NEW}\n")
    save(3, MEMORY=f"- {OLD} Deploys are manual.\n")
    assert pair()[0] == OLD


def test_commits_of_one_second_are_ordered_but_one_commit_is_not(save, pair):
    save(1, a=f"{OLD}\n")
    save(1, b=f"{NEW}\n")
    assert pair()[0] == OLD
    save(1, a="The API listens on port 1.\n", b="The API listens on port 2.\n")
    assert pair() == (None, "evidence", None)


def test_times_that_run_against_the_graph_decide_nothing(save, pair):
    save(10, c="Start.\n")
    save(20, a=f"{OLD}\n")
    save(5, b=f"{NEW}\n")
    assert pair() == (None, "evidence", None)


def test_written_times_win_but_suggest_nothing_against_the_evidence(save, pair):
    save(1, a=f"---\nwritten_at: 2026-02-02\n---\n{OLD}\n")
    save(2, b=f"---\nwritten_at: 2026-02-01\n---\n{NEW}\n")
    assert pair() == (NEW, "written", None)


def test_a_logs_heading_dates_only_what_can_be_of_that_day(save, span):
    log = "## 2026-03-02: retries\n\n- Retry twice.\n{}\n## Deadline 2026-03-04\n\n- Ship it.\n"
    save(1, log="Cache it.\n")
    save(9, log=log.format("- Cache it.\n"))
    save(12, log=log.format("- Cache it.\n- Added later.\n"))
    assert span("Retry twice") == ("2026-03-02T00:00:00Z", "2026-03-02T23:59:59Z", "heading")
    assert [span(words)[1:] for words in ("Cache it", "Ship it", "Added later")] == [
        (day(n), "git") for n in (1, 9, 12)
    ]


def test_uncommitted_words_are_bounded_by_looks_and_old_ones_by_the_first_mtime(root, write):
    def look(number, text):
        write({"MEMORY.md": text})
        os.utime(root / "MEMORY.md", (at := datetime(2026, 3, number, 9, tzinfo=UTC).timestamp(), at))
        ws = Workspace(root, clock=lambda: datetime(2026, 3, number, 10, tzinfo=UTC))
        ws.scanner.scan()
        found = [tuple(memory.known.json().values()) for memory in ws.memories.all()]
        ws.close()
        return found

    git(root, "init", "-q")
    first = None, "2026-03-01T09:00:00Z", "mtime"
    assert look(1, "- One.\n") == [first]
    assert look(2, "- One.\n- Two.\n") == [first, (day(1), day(2), "scan")]
    commit(root, day(3))
    assert look(4, "- One.\n- Two.\n") == [(None, day(3), "git")] * 2


def test_a_rewritten_or_deepened_history_is_read_anew(save, span, root, scratch, run):
    save(1, a="Start.\n")
    save(2, b=f"{OLD}\n")
    save(3, c="End.\n")
    git(scratch, "clone", "-q", "--depth", "1", root.as_uri(), "shallow")
    assert "shallow" in run("why", OLD, at=scratch / "shallow").out
    git(scratch / "shallow", "fetch", "-q", "--unshallow")
    assert run("why", OLD, "--json", at=scratch / "shallow").json[0]["known"]["by"] == day(2)
    assert span("End") == (day(2), day(3), "git")
    git(root, "commit", "-q", "--amend", "--no-edit", when=day(7))
    assert span("End") == (None, day(7), "git")


def test_without_git_committed_words_get_no_time_from_the_file(save, run, monkeypatch):
    save(1, a=f"{OLD}\n")
    monkeypatch.setenv("PATH", "")
    outcome = run("list", "--json")
    assert outcome.json[0]["known"] == {"after": None, "by": None, "from": None}
    assert outcome.err.count("git is not installed") == 1


def test_after_one_commit_only_its_text_is_read(save, span, monkeypatch):
    save(1, a="Start.\n")
    span("Start")
    read = []
    monkeypatch.setattr(
        wording_keys, "wording_keys", lambda text: read.append(text) or wordings.wording_keys(text)
    )
    save(2, b="End.\n")
    assert (span("End")[1], set(read)) == (day(2), {"End.\n"})


def test_lists_checks_and_fixes_use_known_times(save, run, root):
    save(1, b="First.\n")
    save(5, c="Second.\n")
    save(9, a="Third.\n")
    assert [line[2:15] for line in run("list").out.splitlines()] == [f"by 2026-03-0{n}" for n in (1, 5, 9)]
    then = run("list", "--as-of", "2026-03-03", "--json").json
    assert [(memory["text"], memory["as_of"]) for memory in then] == [
        ("First.", "known"),
        ("Second.", "cannot-tell"),
    ]
    codes = [finding["code"] for finding in run("check", "--json").json]
    assert (codes.count("stale"), codes.count("unstamped")) == (3, 0)
    assert run("fix", "unstamped").code == 0
    assert [memory["written"] for memory in run("list", "--json").json] == [
        f"2026-03-0{n}" for n in (1, 5, 9)
    ]


def test_each_undated_record_is_adopted_with_the_day_of_its_first_commit(run, root, write):
    for number in (1, 2):
        record = f"# Choice {number}\n\n## Status\n\nAccepted\n\n## Decision\n\nWay {number}.\n"
        write({f"docs/adr/000{number}-a.md": record})
        commit(root, day(number))
    assert run("timeline", "adopt", "--under", ".", "--occurred", "git").code == 0
    listed = run("timeline", "list").out
    assert "2026-03-01" in listed and "2026-03-02" in listed
