import pytest

from memdesk.core.markdown.links import links_in, spliced


def notes(text):
    return [link.note for link in links_in(text.split("\n")) if link.note]


@pytest.mark.parametrize(
    "text",
    [
        "[A](a.md)",
        '[A]( a.md#part "Bob\'s (title)" )',
        "[A [b] `]`](<a.md>)",
        "[A][d]\n[d]: a.md",
        "[Bob's  `Note`][]\n\n[bob's `note`]: <a.md> 'Title'",
        "[d]\n\n[d]:\n  a.md",
        "A [wrapped\ntitle](a.md)",
        "A `wrapped\nspan` and [A](a.md) and `code`",
        "[![Badge](b.svg)](a.md)",
    ],
)
def test_a_link_is_found_and_retargeted_in_each_form(text):
    assert notes(text) == ["a.md"]
    lines = text.split("\n")
    changes = [link.retargeted(link.target.replace("a.md", "new.md")) for link in links_in(lines)]
    assert "\n".join(spliced(lines, changes)) == text.replace("a.md", "new.md")


@pytest.mark.parametrize("name", ["my note.md", "note (1).md", "bob's.md"])
def test_a_file_name_may_hold_spaces_and_signs(name):
    assert notes(f"- [A]({name}) — it (really) is") == [name]


@pytest.mark.parametrize(
    "text",
    [
        "`[A](a.md)`",
        "``a ` [A](a.md)``",
        "\\[A](a.md)",
        "```\n[A](a.md)\n```",
        "[A][d]\n```\n[d]: a.md\n```",
        "[A][other]\n\n[d]: a.md",
        "[A](https://example.com/a.md)",
    ],
)
def test_code_escapes_and_undefined_labels_make_no_link_to_a_note(text):
    assert notes(text) == []
