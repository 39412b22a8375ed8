import pytest

from tests.support import commit, tree


def findings(run, *keys):
    rows = (row for row in run("check", "--json").json if row["code"] not in ("unstamped", "duplicate"))
    return [tuple(row[key] for key in ("code", *keys)) for row in rows]


@pytest.mark.parametrize("link", ["feedback-b", "Feedback_B", "b"])
def test_a_link_matches_across_dashes_case_and_a_type_prefix(run, write, root, link):
    write({"MEMORY.md": f"- [[{link}]] tabs\n- [A](a.md)\n", "feedback_b.md": "B\n", "a.md": f"[[{link}]]\n"})
    assert findings(run) == []
    run("rename", "feedback_b.md", "tabs")
    assert (root / "a.md").read_text() == "[[tabs]]\n"
    run("undo"), run("archive", "feedback_b.md")
    assert (root / "MEMORY.md").read_text() == "- [A](a.md)\n"


def test_only_a_link_to_a_note_that_once_existed_is_a_warning(run, write, root):
    write(
        {".claude/memory/a.md": "See [[not-yet]]\nand [[old-one]].\n", ".claude/memory/old_one.md": "Old.\n"}
    )
    commit(root)
    (root / ".claude/memory/old_one.md").unlink()
    assert [row for row in findings(run, "line", "level") if row[0] == "dangling"] == [
        ("dangling", 2, "warning"),
        ("dangling", 1, "hint"),
    ]


def test_a_dead_import_is_respelled_or_taken_out(run, write, root):
    text = "- Read @docs/a.md first.\n- Then @gone.md, twice.\n- Be brief.\n\n@lost.md\n"
    write({".claude/CLAUDE.md": text, "docs/a.md": "A.\n"})
    assert run("fix", "dangling").code == 0 and findings(run) == []
    assert (root / ".claude/CLAUDE.md").read_text().rstrip() == (
        "- Read @../docs/a.md first.\n- Then `gone.md`, twice.\n- Be brief."
    )


def test_a_loose_name_that_another_note_has_does_not_follow_a_merge(run, write, root):
    write({f".claude/memory/{name}.md": f"Of {name}, [[b]].\n" for name in ("a", "b", "c", "feedback_b")})
    run("merge", ".claude/memory/a.md", ".claude/memory/feedback_b.md")
    assert (root / ".claude/memory/c.md").read_text() == "Of c, [[b]].\n"


def test_an_index_may_link_by_reference(run, write, root):
    write({"MEMORY.md": "- [Deploy][d]\n- [Gone][g]\n\n[d]: deploy.md\n[g]: gone.md\n", "deploy.md": "D\n"})
    assert findings(run, "line") == [("dangling", 2)]
    run("fix", "dangling"), run("rename", "deploy.md", "ship")
    assert (root / "MEMORY.md").read_text() == "- [Deploy][d]\n\n[d]: ship.md\n"


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
def test_a_second_header_is_found_and_joined_to_the_first(run, write, root, gap):
    write({".claude/memory/a.md": f"---\ntitle: A\n---\n{gap}---\nstatus: superseded\n---\nOld.\n"})
    assert findings(run) == [("bad-header",)]
    run("fix", "bad-header")
    assert (root / ".claude/memory/a.md").read_text() == "---\ntitle: A\nstatus: superseded\n---\nOld.\n"


def test_prose_between_two_rules_is_no_second_header(run, write):
    write({".claude/memory/a.md": "---\ntitle: A\n---\n\n---\nNote: this holds.\n---\n"})
    assert findings(run) == []


HEADER, BODY = "---\nname: a\n---\n\n", "# Deploy\n\n- Ship on Fridays.\n- Tag first.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "once", "text"),
    [
        (".claude/memory/a.md", HEADER + BODY, HEADER + BODY + "\n" + BODY),
        (".claude/memory/a.md", HEADER + BODY, (HEADER + BODY) * 2),
        (".claude/memory/a.md", BODY, BODY.strip() + BODY),
        (".claude/memory/a.md", BODY, f"{BODY}\n---\n\n{BODY}"),
        (".claude/memory/a.md", "We ship on Fridays.\n", "We ship on Fridays.\n" * 3),
        ("CLAUDE.md", BODY, BODY * 2),
    ],
)
def test_a_text_that_stands_twice_loses_its_copy(run, write, root, name, once, text, line_end):
    write({name: text.replace("\n", line_end)})
    assert findings(run) == [("doubled",)]
    assert run("fix", "doubled").code == 0 and tree(root) == {name: once.replace("\n", line_end).encode()}


def test_a_second_version_that_differs_is_no_copy(run, write):
    write({".claude/memory/a.md": BODY + BODY.replace("first.", "first. Or not.")})
    assert findings(run) == []
