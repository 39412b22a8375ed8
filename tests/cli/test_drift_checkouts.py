"""Code that is off the disk, or beyond a link, is not gone."""

import pytest

from memdesk.store.files.checkout import Checkouts
from tests.support import commit, git

SOURCE = "def read_row(): ...\n"


def gone(run):
    return [f["ref"] for f in run("check", "--json").json if f["code"].startswith(("missing-", "unknown-"))]


def test_a_sparse_checkout_misses_only_what_a_full_one_misses(write, run, root):
    write({"a.py": SOURCE + "def old_row(): ...\n", "lib/b.py": "b = 1\n"})
    write({"CLAUDE.md": "- Use `read_row`, and see `lib/b.py`\n- Use `old_row`\n"})
    commit(root)
    write({"a.py": "a = 1\n", "lib/b.py": SOURCE})
    commit(root)
    git(root, "sparse-checkout", "set", "docs")
    assert not (root / "lib").exists()
    assert gone(run) == ["old_row"]


@pytest.mark.parametrize("initialised", [True, False])
@pytest.mark.parametrize("place", ["lib", "modules/rows"])
def test_code_that_moved_into_a_submodule_is_not_missing(place, initialised, write, run, root, tmp_path):
    write({"lib/rows.py": SOURCE, "old.py": "def old_row(): ...\n"})
    write({"lib/Makefile": "rows:\n", "Makefile": "all:\n"})
    write({"CLAUDE.md": "- Use `read_row`\n- See `lib/rows.py`\n- Use `old_row`\n- Run `make rows`\n"})
    commit(root)
    (root / "old.py").unlink()
    for _ in range(7):
        commit(root)
    (root / "lib").rename(tmp_path / "rows")
    commit(root)
    commit(tmp_path / "rows")
    (root / place).parent.mkdir(exist_ok=True)
    (tmp_path / "rows").rename(root / place)
    write({".gitmodules": f'[submodule "rows"]\npath = {place}\nurl = ../rows\n'})
    commit(root)
    if not initialised:
        (root / place).rename(tmp_path / "rows")
        (root / place).mkdir()
    assert gone(run) == ["old_row"]


def test_a_path_beyond_a_link_is_not_missing_and_hides_no_ignored_one(write, run, root, tmp_path):
    write({"assets/a.py": "a = 1\n", "build/x.py": "x = 1\n", "old.py": SOURCE})
    write({"CLAUDE.md": "- See assets/a.py\n- See build/x.py\n- See old.py\n"})
    commit(root)
    git(root, "rm", "-r", "assets", "build", "old.py")
    (root / "assets").symlink_to(tmp_path / "home")
    write({".gitignore": "build/\n"})
    commit(root)
    assert gone(run) == ["old.py"]


def test_a_file_off_the_disk_is_told_from_one_that_is_nowhere(write, root):
    write({"memory/far/a.md": "A\n", "docs/b.md": "B\n"})
    sha = commit(root)
    git(root, "sparse-checkout", "set", "docs")
    git(root, "update-index", "--add", "--cacheinfo", f"160000,{sha},sub")
    paths = "memory/far/a.md", "memory/far", "sub/x.md", "memory/far/b.md", "subs/x.md"
    checkouts = Checkouts()
    assert [path for path in paths if checkouts.leave_out(root / path)] == list(paths[:3])
    assert checkouts.names_left_out(root / "memory") == [root / paths[0]]


def test_a_link_to_a_note_outside_a_sparse_checkout_does_not_dangle(write, run, root):
    write({"MEMORY.md": "- [A](memory/a.md)\n- [B](memory/b.md)\n", "memory/a.md": "A\n"})
    commit(root)
    git(root, "sparse-checkout", "set", "docs")
    assert [f["line"] for f in run("check", "--json", "--code", "dangling").json] == [2]


def test_a_blobless_clone_says_what_it_cannot_check_until_the_contents_are_there(write, run, root, tmp_path):
    write({"a.py": SOURCE, "CLAUDE.md": "- Use `read_row`\n"})
    commit(root)
    write({"a.py": "a = 1\n"})
    commit(root)
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", root.as_uri(), "clone")
    clone = tmp_path / "clone"
    assert "partial clone lacks" in run("check", at=clone).err
    git(clone, "log", "--patch")  # which fetches them
    assert [f["ref"] for f in run("check", "--json", "--code", "missing-name", at=clone).json] == ["read_row"]


def test_a_clone_without_its_large_files_is_checked_all_the_same(write, run, root, tmp_path):
    write({"a.py": SOURCE, "b.py": "b = 1\n", "big.c": "int a;\n" * 1000, "CLAUDE.md": "- Use `read_row`\n"})
    commit(root)
    write({"a.py": "a = 1\n", "b.py": "b = 2\n", "big.c": "int b;\n"})
    commit(root)
    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:limit=1k", root.as_uri(), "clone")
    outcome = run("check", "--json", "--code", "missing-name", at=tmp_path / "clone")
    assert ([finding["ref"] for finding in outcome.json], outcome.err) == (["read_row"], "")
