"""The test of the design: a format that memdesk has never seen needs a reader and one line to register it."""

from memdesk.core.formats import registry
from memdesk.core.formats.base import Format, join
from memdesk.core.memory import Memory, MemoryFile, Reading
from memdesk.core.text import digest


def claim(tree):
    return [MemoryFile(join(home, "lessons.md"), "lessons", home) for home in tree.holding("lessons.md")]


def read(file, document, zone):
    lines = [(number, line) for number, line in enumerate(document.lines) if line]
    return Reading(tuple(Memory("lesson", file, digest(line, 8), n, n + 1, line, line) for n, line in lines))


def test_a_new_format_is_listed_searched_compared_checked_and_restored(run, write, root, monkeypatch):
    monkeypatch.setattr(registry, "FORMATS", (*registry.FORMATS, Format(claim, {"lessons": read})))
    text = "Access tokens expire after 15 minutes.\nAccess tokens expire after 60 minutes.\n"
    write({"lessons.md": text})
    (found,) = run("search", "15", "--json").json
    assert found["format"] == "lesson"
    assert len(run("conflicts", "list", "--json").json) == 1
    assert run("check").code == 0
    assert "has no way to say so" in run("edit", found["id"], "--text", "x").err
    write({"lessons.md": text.splitlines(True)[1]})
    assert [change["change"] for change in run("changes", "--json").json] == ["removed"]
    run("restore", found["id"])
    assert (root / "lessons.md").read_text() == text
