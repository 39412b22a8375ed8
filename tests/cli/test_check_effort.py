"""What `check` may leave unread, and what it must still find then."""

import os
import sys

import pytest

from memdesk.store.conflicts.index_lines import IndexLines
from memdesk.store.git import repository, wording_keys
from memdesk.store.review import removed_names as source
from tests.cli.test_drift import flags, note
from tests.support import commit


def test_source_older_than_all_memory_is_read_only_for_memory_of_unknown_age(write, run, root, monkeypatch):
    read, undefined = [], source.undefined
    monkeypatch.setattr(source, "undefined", lambda *change: read.append(change[0]) or undefined(*change))
    write({"rows.py": "def parse_row(): ...\n"})
    commit(root)
    write({"rows.py": "pass\n"})
    commit(root)
    write(note("Rows are lists.\n"))
    commit(root)
    assert (flags(run, "missing-name"), read) == ([], [])
    write({"memory/untracked.md": "Call parse_row.\n"})
    assert (flags(run, "missing-name"), read) == ([(1, "parse_row", None)], ["rows.py"])


def test_index_lines_are_compared_again_only_after_a_change(write, run, monkeypatch):
    compared = []
    monkeypatch.setattr(IndexLines, "behind", lambda self: compared.append(self) or ())
    write(note("Rows are lists.\n"))
    run("check")
    run("check")
    assert len(compared) == 1
    write(note("Rows are tuples.\n"))
    run("check")
    assert len(compared) == 2


@pytest.mark.parametrize("helped", [True, False])
def test_a_long_history_is_shared_with_a_second_process(write, run, root, monkeypatch, helped):
    for module, batch in ((source, "_COMMITS_AT_ONCE"), (wording_keys, "_AT_ONCE")):
        monkeypatch.setattr(module, batch, 1)
        monkeypatch.setattr(module, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(repository, "_COMMITS_AT_ONCE", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    if not helped:
        monkeypatch.setattr(sys, "executable", str(root / "missing"))
    read_here, undefined = [], source.undefined
    monkeypatch.setattr(source, "undefined", lambda *change: read_here.append(change) or undefined(*change))
    names = [f"parse_{word}" for word in ("row", "cell", "page", "book")]
    commits = []
    for gone in range(5):
        write({"rows.py": "".join(f"def {name}(): ...\n" for name in names[gone:]) + "pass\n"})
        write(note("".join(f"Call {name}.\n\n" for name in names) + "Mind the gap.\n\n" * gone))
        commits.append(commit(root, f"2026-01-0{gone + 1}T00:00:00Z"))
    found = run("check", "--code", "missing-name", "--json").json
    assert {each["ref"]: each["commit"] for each in found} == dict(zip(names, commits[1:], strict=True))
    assert len(read_here) == (2 if helped else 4)
    assert [each["known"]["by"] for each in run("list", "--json").json] == ["2026-01-05T00:00:00Z"]
