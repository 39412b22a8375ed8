"""Text that moves stays as private as it was."""

import stat

import pytest

from memdesk.store.files.claude import slug_folder
from tests.support import commit, git, tree

PRIVATE = "# Pay\n\nPat earns plenty.\n\n## Bonus\n\nPat gets a bonus in May.\n"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def committable(root):
    names = git(root, "ls-files", "-co", "--exclude-standard").splitlines()
    return "".join((root / name).read_text() for name in names if (root / name).exists())


@pytest.fixture
def memory(write, root):
    index = "- [Pay](pay.md)\n- [Team](team.md)\n"
    files = {"MEMORY.md": index, "pay.md": PRIVATE, "team.md": "We are five.\n"}
    write({f".claude/memory/{name}": text for name, text in files.items()} | {".gitignore": "pay.md\n"})
    (root / ".claude/memory/pay.md").chmod(0o600)
    commit(root)
    return root / ".claude/memory"


@pytest.mark.parametrize(
    ("words", "made"),
    [
        ("rename .claude/memory/pay.md wages", "wages.md"),
        ("split .claude/memory/pay.md#bonus", "project_bonus.md"),
        ("archive .claude/memory/pay.md#bonus", "superseded.md"),
    ],
)
def test_a_new_file_is_as_private_as_the_note_that_its_text_left(run, root, memory, words, made):
    before = tree(root), (root / ".git/info/exclude").read_bytes()
    done = run(*words.split())
    assert done.code == 0 and "now has it ignore" in done.err
    assert "bonus in May" in (memory / made).read_text() and mode(memory / made) == 0o600
    assert "bonus" not in committable(root).lower() and mode(memory / "MEMORY.md") == 0o644
    assert run("undo").code == 0 and mode(memory / "pay.md") == 0o600
    assert (tree(root), (root / ".git/info/exclude").read_bytes()) == before


def test_ignored_text_is_not_merged_into_a_file_that_git_commits(run, root, memory):
    before = tree(root)
    refused = run("merge", memory / "team.md", memory / "pay.md")
    assert refused.code == 1 and "git ignores .claude/memory/pay.md but not" in refused.err
    assert tree(root) == before


def test_a_rule_that_would_unignore_the_new_file_refuses_the_move(run, root, memory, write):
    write({".gitignore": "!*.md\npay.md\n"})
    assert run("rename", memory / "pay.md", "wages").code == 1 and not (memory / "wages.md").exists()


def test_a_file_that_takes_in_private_text_gets_its_mode_until_undo(run, memory, write):
    write({".gitignore": ""})
    assert "gets mode 0600" in run("merge", memory / "team.md", memory / "pay.md").err
    assert mode(memory / "team.md") == 0o600
    assert run("undo").code == 0 and mode(memory / "team.md") == 0o644


def test_the_index_line_of_a_private_note_quotes_none_of_it(run, root, memory):
    (memory / "MEMORY.md").write_text("- [Team](team.md)\n")
    assert run("fix", "orphan").code == 0
    assert (memory / "MEMORY.md").read_text().endswith("- [pay](pay.md)\n")


def test_promotion_keeps_the_mode_and_says_that_the_text_can_be_committed(run, root, memory, write):
    line = "- [3×] [project] The staging host is called kiwi :: 2026-08-20 → 2026-08-30\n"
    write({".gitignore": "staging.md\n", ".claude/memory/staging.md": "# Staging\n\n" + line})
    (memory / "staging.md").chmod(0o600)
    (staged,) = run("staging", "list", "--json").json
    done = run("staging", "promote", staged["id"])
    assert done.code == 0 and "can be committed" in done.err
    (note,) = memory.glob("*kiwi*.md")
    assert (mode(note), mode(memory / "MEMORY.md")) == (0o600, 0o644)


def test_a_moved_folder_keeps_its_mode_and_those_of_its_files(run, root, write, scratch):
    old = slug_folder(scratch / "before")
    write({old / "MEMORY.md": "- One.\n", old / "a.md": "Two.\n"})
    old.chmod(0o700), (old / "a.md").chmod(0o600)
    assert run("move", scratch / "before").code == 0
    new = slug_folder(root)
    assert [mode(path) for path in (new, new / "a.md", new / "MEMORY.md")] == [0o700, 0o600, 0o644]
