import pytest

from tests.support import commit, tree

FILES = {
    "MEMORY.md": "- [Deploy](deploy.md) — how\n- `ship.md`: again\n- [Other](sub/other.md)\n",
    "deploy.md": "---\nname: deploy\n---\n"
    "We ship on Fridays. See [below](#undo).\n\n## Undo\n\n- Revert it\n",
    "ship.md": "We ship on Fridays. Ask Pat first.\n\n## Undo\n\n- Revert it\n- Tell all\n\n"
    "## Keys\n\nIn Vault.\n",
    "sub/other.md": "[a](../deploy.md#undo) [[deploy|d]] [[deploy#Undo]] "
    "[[ship]] [b](../ship.md) `[[deploy]]`\n",
}


@pytest.fixture
def before(write, run, root):
    write(FILES)
    run("scan")
    return tree(root)


def changes(run):
    return {row["id"]: row["change"] for row in run("changes", "--json").json}


def log(day, count):
    return f"## 2026-03-{day:02}: work\n" + "".join(f"- Did {day}.{n}\n" for n in range(count)) + "\n"


def test_split_leaves_a_link_and_links_and_history_follow(run, root, before):
    run("edit", "deploy.md#undo", "--text", "- Roll back", "--minor")
    assert run("split", "deploy.md#undo", "--to", "Rollbacks").code == 0
    assert (root / "project_rollbacks.md").read_text().endswith("\n## Undo\n\n- Roll back\n")
    assert (
        "(project_rollbacks.md#undo).\n\n## Moved to notes\n- [Rollbacks]("
        in (root / "deploy.md").read_text()
    )
    assert (
        "(../project_rollbacks.md#undo) [[deploy|d]] [[project_rollbacks#Undo]]"
        in (root / "sub/other.md").read_text()
    )
    assert [v["text"] for v in run("history", "deploy.md#undo", "--json").json] == [
        "- Revert it",
        "- Roll back",
    ]
    assert changes(run)["project_rollbacks.md"] == "moved" and run("check", "--strict").code == 0


def test_rename_takes_links_index_line_and_history_along(run, root, before):
    run("edit", "ship.md", "--text", "New.", "--minor")
    run("changes", "--seen")
    assert run("rename", "deploy.md", "go live").code == run("rename", "ship.md", "sail.md").code == 0
    assert (root / "MEMORY.md").read_text().startswith("- [Deploy](go-live.md) — how\n- `sail.md`: again\n")
    assert (root / "sub/other.md").read_text() == (
        "[a](../go-live.md#undo) [[go-live|d]] [[go-live#Undo]] [[sail]] [b](../sail.md) `[[deploy]]`\n"
    )
    assert changes(run) == {"go-live.md": "moved", "sail.md": "moved", "sub/other.md": "edited"}
    assert len(run("history", "sail.md", "--json").json) == 2
    assert run("show", "deploy.md#undo", "--json").json["id"] == "go-live.md#undo"
    run("undo"), run("undo")
    assert changes(run) == {}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("rename deploy.md Ship", "is taken"),
        ("rename deploy.md other", "taken by sub/other.md"),
        ("rename deploy.md superseded", "a meaning of its own"),
        ("rename deploy.md ../out", "stays in its folder"),
        ("rename deploy.md#undo x", "only a section"),
        ("split ship.md#keys --to Deploy", "taken by deploy.md"),
        ("split ship.md#keys deploy.md#undo", "from one file"),
        ("split ship.md", "a whole note"),
        ("merge ship.md ship.md", "into itself"),
        ("fit ship.md", "is no index"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(run, root, before, words, said):
    refused = run(*words.split())
    assert refused.code == 1 and said in refused.err and tree(root) == before


def test_merge_adds_only_what_the_other_alone_says_under_its_heading(run, root, before):
    assert run("merge", "deploy.md", "ship.md").code == 0
    assert run("show", "deploy.md", "--json").json["text"] == (
        "We ship on Fridays. See [below](#undo).\n\nAsk Pat first.\n\n"
        "## Undo\n\n- Revert it\n- Tell all\n\n## Keys\n\nIn Vault."
    )
    assert run("show", "ship.md", "--json").json["status"] == "superseded"
    assert "`ship.md`: again" in (root / "ship.md").read_text()
    assert "[[deploy]] [b](../deploy.md)" in (root / "sub/other.md").read_text()
    assert run("undo").code == 0 and tree(root) == before


def test_two_entries_merge_into_one(run, write, root):
    write({"MEMORY.md": "- Do not run gradle.\n- Do not run gradle. The user builds by hand.\n"})
    ids = [row["id"] for row in sorted(run("list", "--json").json, key=lambda row: row["line"])]
    assert run("merge", *ids).code == 0
    (live,) = run("list", "--status", "live", "--json").json
    assert (live["text"], live["line"]) == ("Do not run gradle. The user builds by hand.", 1)


@pytest.mark.parametrize("command", ["fit", "fix not-loaded"])
def test_fit_moves_the_oldest_sections_first_and_shows_one_move(run, write, root, command):
    write(
        {"MEMORY.md": "# M\n\n## Rules\n- Use pnpm\n\n" + "".join(log(day, 20) for day in range(12, 0, -1))}
    )
    run("scan")
    before = tree(root)
    assert run(*command.split()).code == 0 and run("check", "--strict").code == 0
    note = "project_earlier_log_to_2026_03_04.md"
    assert (root / note).read_text().endswith("".join(log(day, 20) for day in (4, 3, 2, 1))[:-1])
    assert "## Rules\n- Use pnpm" in (root / "MEMORY.md").read_text() and changes(run) == {note: "moved"}
    assert run("undo").code == 0 and tree(root) == before and changes(run) == {}


@pytest.mark.parametrize("form", ["- [N{0}](n{0}.md) — {1}\n", "- [{1}](n{0}.md)\n", "- n{0}.md: {1}\n"])
def test_fit_moves_long_index_lines_whole_and_cuts_no_sentence(run, write, root, form):
    lines = [form.format(n, f"Tip {n} holds {'and holds ' * 70}unless it rains.") for n in range(40)]
    write({"MEMORY.md": "".join(lines)} | {f"n{n}.md": f"Note {n}.\n" for n in range(40)})
    assert run("fit").code == 0 and run("check", "--strict").code == 0
    texts = (root / "MEMORY.md").read_text() + (root / "project_long_index_lines.md").read_text()
    assert [texts.count(line) for line in lines] == [1] * 40 and texts.count("Tip ") == 40


def test_fit_keeps_steps_together_and_gives_moved_items_their_lead_in(run, write, root):
    steps = "".join(f"{n}. Step {n}\n" for n in range(1, 31))
    items = "".join(f"- Thing {n}\n" for n in range(220))
    write({"MEMORY.md": f"# M\n\n{steps}\nNever delete these:\n{items}"})
    assert run("fit").code == 0
    index, note = (root / "MEMORY.md").read_text(), (root / "project_more_memories.md").read_text()
    assert steps in note and "Never delete these:\n- Thing 0\n" in note
    assert "Never delete these:\n- Thing " in index and "Step" not in index.partition("more_memories")[0]


def test_fit_moves_the_lines_of_the_least_opened_notes_first(ws, write):
    write({"MEMORY.md": "".join(f"- [N](n{n}.md)\n" for n in range(205))})
    ws.scanner.scan()
    plan = ws.tidying.plan_fit(opened=lambda: {f"n{n}.md": 3 for n in range(100)})
    index = next(change.after for change in plan.changes if change.path == "MEMORY.md")
    assert "(n0.md)" in index and "(n100.md)" not in index


def test_a_link_from_the_projects_own_documents_follows_a_rename(run, write, root):
    readme = "See [it](.claude/memory/{}.md#a). It was once `.claude/memory/deploy.md`.\n"
    write({".claude/memory/deploy.md": "D\n", "README.md": readme.format("deploy")})
    commit(root)
    run("rename", ".claude/memory/deploy.md", "ship")
    assert (root / "README.md").read_text() == readme.format("ship")


def merged(run, write, keep, other):
    write({".claude/memory/a.md": keep, ".claude/memory/b.md": other})
    assert run("merge", ".claude/memory/a.md", ".claude/memory/b.md").code == 0
    return run("show", ".claude/memory/a.md", "--json").json["text"] + "\n"


@pytest.mark.parametrize(
    ("keep", "other"),
    [
        ("## Staging\n\nBack up.\n", "## Production\n\nBack up.\n"),
        ("## Deploy\n\n- Back up.\n", "1. Stop.\n2. Back up.\n3. Start.\n"),
        ("1. Stop.\n2. Back up.\n", "1. Stop.\n2. Back up.\n3. Start.\n"),
        ("1. Stop.\n2. Back up.\n", "- Back up.\n"),
        ("## A\n\n### Steps\n\n- Back up.\n", "## B\n\n### Steps\n\n- Back up.\n"),
        ("Run `git branch -d x`.\n", "Run `git branch -D x`.\n"),
        ("- git branch -d x\n", "- git branch -D x\n"),
        ("```\ngit branch -d x\n```\n", "```\ngit branch -D x\n```\n"),
        ("```\na\nb\n```\n", "```\nb\na\n```\n"),
        ("Always:\n- Back up.\n", "Never:\n- Back up.\n"),
        ("- Staging\n  - Back up.\n- Production\n", "- Production\n  - Back up.\n"),
        ("- [ ] Back up.\n", "- [x] Back up.\n"),
    ],
)
def test_merge_drops_nothing_that_only_looks_like_a_copy(run, write, keep, other):
    assert other in merged(run, write, keep, other)


def test_merge_keeps_another_title_as_a_heading(run, write):
    text = merged(
        run, write, "# Staging\n\n## Steps\n\n- Back up.\n", "# Production\n\n## Steps\n\n- Back up.\n"
    )
    assert text.endswith("- Back up.\n\n## Production\n\n### Steps\n\n- Back up.\n")


def test_merge_keeps_apart_two_definitions_of_one_label(run, write):
    keep, other = "A[^1] [x].\n\n[^1]: One.\n[x]: a.html\n", "B[^1] [x].\n\n[^1]: Two.\n[x]: b.html\n"
    assert merged(run, write, keep, other) == keep + "\nB[^1-2] [x][x-2].\n\n[^1-2]: Two.\n[x-2]: b.html\n"


DEFINED = "[r]: https://r.example\n[both]: other.md\n[^1]: A note\n  on [two][t] lines.\n[t]: t.html\n"
REFERRING = f"## One\n\nSee [ref][r][^1] and [both].\n\n## Two\n\nSee [both][].\n\n{DEFINED}"


def test_split_takes_the_definitions_that_a_section_uses_along(run, write, root):
    write({".claude/memory/a.md": REFERRING})
    assert run("split", ".claude/memory/a.md#one").code == 0
    assert set(DEFINED.splitlines()) <= set((root / ".claude/memory/one.md").read_text().splitlines())
    assert (root / ".claude/memory/a.md").read_text().endswith("See [both][].\n\n[both]: other.md\n")


@pytest.mark.parametrize("command", ["split", "archive"])
def test_definitions_under_a_section_that_leaves_stay_for_the_rest(run, write, root, command):
    write({".claude/memory/a.md": REFERRING})
    assert run(command, ".claude/memory/a.md#two").code == 0
    assert (root / ".claude/memory/a.md").read_text().endswith(DEFINED)


def test_entries_that_move_to_a_note_take_their_dated_headings_along(run, write, root):
    write({"MEMORY.md": "# M\n\n" + log(1, 170) + log(2, 50) + log(3, 30)})
    assert run("fix", "not-loaded", "--with", "move-to-note", "--to", "March").code == 0
    note = (root / "project_march.md").read_text()
    assert "## 2026-03-02: work\n- Did 2.25\n" in note and note.endswith(log(3, 30)[:-1])
    assert "## 2026-03-03" not in (root / "MEMORY.md").read_text()
    assert set(changes(run).values()) == {"moved"} and run("check", "--strict").code == 0


def test_an_orphan_gets_one_clean_line_that_loads(run, write, root):
    note = "# Title\n\n## Part\n\n| a |\n\nSee [x](gone.md)\nfor more. Then stop.\n"
    write({"MEMORY.md": "".join(f"- Item {n}\n" for n in range(200)), "a.md": note})
    assert run("fix", "orphan").code == 0 and run("check", "--strict").code == 0
    assert (root / "MEMORY.md").read_text().endswith("- Item 199\n- [Title](a.md) — See x for more.\n")


def test_merge_takes_in_a_description_that_says_something_new(write, run, root):
    notes = {"a": "Ports", "b": "Only staging has TLS", "c": "The port is 80"}
    write(
        {
            f".claude/memory/{n}.md": f"---\ndescription: {d}\n---\n\nThe port is 80.\n"
            for n, d in notes.items()
        }
    )
    run("merge", *(f".claude/memory/{name}.md" for name in notes))
    assert (root / ".claude/memory/a.md").read_text().endswith("\nThe port is 80.\n\nOnly staging has TLS\n")


def test_a_title_with_a_slash_is_no_path(write, run):
    write({".claude/memory/long.md": "## One\n\nFirst.\n\n## Two\n\nSecond.\n"})
    assert run("split", ".claude/memory/long.md#two", "--to", "CI/CD notes").code == 0
    (new,) = (memory for memory in run("list", "--json").json if "Second." in memory["text"])
    assert new["path"] == ".claude/memory/ci-cd-notes.md"


def test_a_definition_goes_along_without_the_heading_that_it_stood_under(run, write, root):
    text = "## One\n\nSee [this][r].\n\n## Never do these\n\nDrop tables.\n\n[r]: https://example.org\n"
    write({"memory/MEMORY.md": "- [Notes](notes.md)\n", "memory/notes.md": text})
    assert run("split", "memory/notes.md#one", "--to", "Moved").code == 0
    (moved,) = (path.read_text() for path in (root / "memory").glob("*moved.md"))
    assert moved.endswith("## One\n\nSee [this][r].\n\n[r]: https://example.org\n")
    assert (root / "memory/notes.md").read_text().rstrip().endswith("## Never do these\n\nDrop tables.")
