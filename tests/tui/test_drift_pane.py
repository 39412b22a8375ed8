"""Citations of code that is gone, in the Health pane."""

from tests.support import commit, git

FILES = {
    "a.py": "a = 1\n",
    "MEMORY.md": "- [Note](memory/note.md)\n- Lint a.py first\n",
    "memory/note.md": "Filler.\n\n" * 60 + "The importer starts in `a.py`.\n",
}


def test_a_rename_shows_while_open_and_one_key_mends_every_citation(write, root, start, read):
    write(FILES)
    commit(root)
    ui = start(size=(80, 24), watch=True).find("6", "missing-path")
    git(root, "mv", "a.py", "b.py")
    sha = commit(root, message="Name it better")
    ui.until(lambda: sha[:7] in ui.pane.current.message if ui.pane.listing.keys else False)
    assert "The importer starts in `a.py`." in ui.press("j").text
    assert sha[:7] in ui.text
    ui.press("f", "enter")
    assert "a.py" not in read("MEMORY.md") + read("memory/note.md")
    ui.press("z", "enter")
    assert (read("MEMORY.md"), len(ui.pane.listing.keys)) == (FILES["MEMORY.md"], 2)
    git(root, "checkout", "HEAD~1")
    ui.until(lambda: not ui.pane.listing.keys)


def test_a_citation_of_a_deleted_file_offers_to_edit_its_passage(write, root, start, read):
    write(FILES)
    commit(root)
    git(root, "rm", "a.py")
    ui = start().find("6", "missing-path").press("f")
    assert "remove the passage" in ui.text
    ui.type("edit the").press("enter").type("!").press("ctrl+s", "enter")
    assert read("MEMORY.md").splitlines()[1].replace("!", "") == "- Lint a.py first" and "!" in read(
        "MEMORY.md"
    )


def test_the_pane_says_what_it_cannot_check(write, start):
    write(FILES)
    assert "Note: cited files" in start().press("6").text
