"""A mechanical repair verifies nothing, so the hints about a memory's age outlast it."""

import os

import pytest

from tests.support import commit, git

INDEX = "# Memory\n\n- [A](a.md) — a\n- [Deploys](deploy_steps.md) — b\n"
NOTE = "The pool is set up in `src/pool.py`. See [[{}]] for more.\n"
LONG_AGO = 1_700_000_000


def hints(run, **where):
    found = run("check", "--json", **where).json
    return {finding["code"] for finding in found if finding["path"] == "memory/a.md"} & {
        "stale",
        "code-changed",
    }


@pytest.fixture
def old_note(write, root):
    def make(text):
        write({"memory/MEMORY.md": INDEX, "memory/deploy_steps.md": "Steps.\n", "memory/a.md": text})
        write({"memory/gone.md": "Gone.\n", "memory/deploy_step.md": "Old.\n", "src/pool.py": "size = 1\n"})
        commit(root, "2025-01-01T00:00:00Z")
        git(root, "rm", "-q", "memory/gone.md", "memory/deploy_step.md")
        write({"src/pool.py": "".join(f"size_{n} = {n}\n" for n in range(30))})
        commit(root, "2025-02-01T00:00:00Z")

    return make


@pytest.mark.parametrize(("dead", "fix"), [("gone", "remove-link"), ("deploy_step", "retarget")])
def test_the_hints_outlast_the_repair_of_a_link_in_every_clone(run, root, scratch, old_note, dead, fix):
    old_note(NOTE.format(dead))
    assert hints(run) == {"stale", "code-changed"}
    assert (
        run("fix", "dangling", "--with", fix).code == 0
        and f"[[{dead}]]" not in (root / "memory/a.md").read_text()
    )
    assert hints(run) == {"stale", "code-changed"}
    commit(root, "2026-08-30T00:00:00Z"), git(scratch, "clone", "-q", str(root), "clone")
    assert hints(run) == hints(run, at=scratch / "clone") == {"stale", "code-changed"}


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("It is in `src/db.py:3`. Read [[gone]].", "It is in `lib/store.py:9`. Read gone.", True),
        ("Read src/db.py first.\n\n- [[gone]]", "Read lib/db.py first.", True),
        ("See [the steps](gone.md).", "See [the steps](deploy_steps.md).", True),
        ("It is in `src/db.py`, with 3 workers.", "It is in `lib/db.py`, with 4 workers.", False),
        ("The host is `db.example.com`.", "The host is `db.example.org`.", False),
        ("See [it](https://a.example/x).", "See [it](https://b.example/x).", False),
    ],
)
def test_only_other_words_make_a_memory_new(run, write, old_note, old, new, stale):
    old_note(f"{old}\n")
    write({"memory/a.md": f"{new}\n"})
    assert ("stale" in hints(run)) == stale


def test_a_repair_outside_git_keeps_the_age_of_the_file(run, root, write):
    write(
        {
            "memory/MEMORY.md": INDEX,
            "memory/deploy_steps.md": "Steps.\n",
            "memory/a.md": NOTE.format("deploy_step"),
        }
    )
    os.utime(root / "memory/a.md", (LONG_AGO, LONG_AGO))
    assert hints(run) == {"stale"} and run("fix", "dangling", "--with", "retarget").code == 0
    assert "[[deploy_steps]]" in (root / "memory/a.md").read_text() and hints(run) == {"stale"}
