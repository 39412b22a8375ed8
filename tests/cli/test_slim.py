import pytest

from tests.support import commit, git, tree

TABLE = "| Code | Meaning |\n|---|---|\n" + "".join(f"| E{n} | Meaning number {n} |\n" for n in range(30))
API = "Handlers live in `src/api/users.py`.\n\n" + "".join(
    f"- Handler habit number {n}.\n" for n in range(30)
)
STEPS = "".join(f"{n}. Do release step number {n}.\n" for n in range(1, 31))
HEAVY = (
    "# Shop\n\nA small shop.\n\n"
    f"## API\n\n{API}- Never log a password.\n\n"
    f"## Error codes\n\n{TABLE}\nSee [the guide](docs/guide.md).\n\n"
    f"## Releasing\n\n{STEPS}"
)


@pytest.fixture
def shop(write):
    write({"CLAUDE.md": HEAVY, "src/api/users.py": "\n", "docs/guide.md": "G\n"})
    write({".memdesk.toml": "context_budget = 1000\n"})


def start(run, agent="claude"):
    rows = run("context", "--agent", agent, "--json").json
    return {row["path"]: row["chars"] for row in rows if row["loads"] == "always"}


def test_slim_scopes_a_section_and_loads_others_on_demand(run, root, shop):
    before = tree(root)
    done = run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text() == (
        "# Shop\n\nA small shop.\n\n## API\n\n"
        "Read `.claude/rules/api.md` when this applies, and before working in `src/api/`.\n\n"
        "- Never log a password.\n\n"
        "## Error codes\n\nRead `.agents/notes/error-codes.md` when this applies.\n\n"
        "## Releasing\n\nRead `.claude/skills/releasing/SKILL.md` when this applies.\n"
    )
    assert (
        root / ".claude/rules/api.md"
    ).read_text() == f'---\npaths:\n  - "src/api/**"\n---\n\n## API\n\n{API}'
    assert (root / ".agents/notes/error-codes.md").read_text() == (
        f"## Error codes\n\n{TABLE}\nSee [the guide](../../docs/guide.md).\n"
    )
    skill = (root / ".claude/skills/releasing/SKILL.md").read_text()
    assert skill.startswith("---\nname: releasing\ndescription: ") and skill.endswith(STEPS)
    assert "Claude Code loads it on reading a file in src/api/" in done.err
    assert ".claude/rules/api.md" not in start(run) and run("check", "--strict").code == 0
    assert run("undo").code == 0 and tree(root) == before and not (root / ".agents").exists()


def test_a_start_over_the_budget_is_a_hint_whose_fix_halves_it(run, shop):
    (finding,) = (row for row in run("check", "--json").json if row["code"] == "heavy-context")
    assert (finding["level"], finding["path"]) == ("hint", "CLAUDE.md")
    assert run("fix", "heavy-context").code == 0 and start(run)["CLAUDE.md"] < 1000
    assert "heavy-context" not in run("check", "--json").out
    assert run("slim").out == "nothing to slim: no agent starts with more than 1,000 characters\n"


def test_slim_moves_no_more_than_it_takes(run, root, shop):
    run("slim", "--to", len(HEAVY) - 100)
    assert TABLE in (root / "CLAUDE.md").read_text() and API not in (root / "CLAUDE.md").read_text()


def test_the_preview_says_when_each_agent_gets_the_words(run, root, shop, write):
    write({"AGENTS.md": HEAVY, "CLAUDE.md": "@AGENTS.md\n"})
    before = tree(root)
    said = run("slim", "--agent", "claude", "--dry-run").err
    assert "in src/api/; Codex reads it when the line left behind applies" in said and tree(root) == before


@pytest.mark.parametrize(
    ("source", "target", "header"),
    [
        ("GEMINI.md", "src/api/GEMINI.md", "## API"),
        ("AGENTS.md", ".agents/notes/api.md", "## API"),
        (".cursorrules", ".cursor/rules/api.mdc", "---\nglobs: src/api/**\nalwaysApply: false\n"),
        (".github/copilot-instructions.md", ".github/instructions/api.instructions.md", "---\napplyTo: "),
    ],
)
def test_each_agent_gets_a_scope_in_its_own_form(run, root, shop, write, source, target, header):
    (root / "CLAUDE.md").unlink()
    write({source: HEAVY})
    assert run("slim").code == 0 and (root / target).read_text().startswith(header)
    assert target not in {row["path"] for row in run("context", "--json").json if row["loads"] == "always"}


def test_a_rule_file_about_one_folder_only_gains_a_header(run, root, write):
    write({".claude/rules/api.md": f"# API\n\n{API}", "src/api/users.py": "\n"})
    run("slim", "--to", "0")
    assert (
        root / ".claude/rules/api.md"
    ).read_text() == f'---\npaths:\n  - "src/api/**"\n---\n\n# API\n\n{API}'


def test_a_repeat_goes_from_the_file_that_fewer_read(run, root, write):
    rule = "- Use pnpm, and pin every dependency.\n"
    write({"AGENTS.md": f"## Tools\n\n{rule}", "CLAUDE.md": f"## Tools\n\n{rule}- Mine.\n\n@AGENTS.md\n"})
    write({"CLAUDE.local.md": f"## Tools\n\n- Private.\n{rule}"})
    run("slim", "--to", "0")
    assert [rule in (root / name).read_text() for name in ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md")] == [
        True,
        False,
        False,
    ]


def test_the_same_words_under_another_heading_of_a_file_are_no_repeat(run, root, write):
    text = "".join(f"## {place}\n\n- Back up the database first.\n\n" for place in ("Staging", "Production"))
    write({"CLAUDE.md": text})
    assert "stays above 0" in run("slim", "--to", "0").err and (root / "CLAUDE.md").read_text() == text


def test_a_long_passage_leaves_its_rule_behind(run, root, write):
    passage = "**Caching.** " + "The cache holds pages for a day. " * 20
    rule = "Never cache a page for somebody who has signed in, whatever its headers say."
    write({"CLAUDE.md": f"## Speed\n\n{passage}{rule} The cache never grows past a gigabyte. {passage}\n"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"It covers: Caching.\n\n- Caching: {rule}\n")
    assert f"{passage}{rule}" in (root / ".agents/notes/speed.md").read_text()


def test_imports_generated_blocks_and_the_persons_own_files_stay(run, root, write, scratch):
    kept = f"## A\n\n@docs/a.md\n\n## B\n\n<!-- BEGIN tool -->\n{TABLE}<!-- END tool -->\n"
    write({"CLAUDE.md": kept, "docs/a.md": "Always be kind.\n", scratch / "claude/CLAUDE.md": HEAVY})
    before = tree(root)
    run("slim", "--to", "0")
    assert tree(root) == before and (scratch / "claude/CLAUDE.md").read_text() == HEAVY


def test_an_imported_document_is_named_instead_and_stays_whole(run, root, write):
    write({"CLAUDE.md": "See @README.md for the codes.\n", "README.md": f"# Shop\n\n## Codes\n\n{TABLE}"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text() == "See `README.md` for the codes.\n"
    assert (root / "README.md").read_text().endswith(TABLE)


def test_committed_text_does_not_go_where_git_ignores_it(run, root, shop, write):
    write({".gitignore": ".claude/\n.agents/\n"})
    commit(root)
    run("slim", "--to", "0")
    assert not (root / ".claude").exists() and len(list((root / "agent-notes").iterdir())) == 3


def test_what_codex_cuts_is_one_cause_that_slimming_mends(run, write):
    write({"AGENTS.md": parts(38)})
    assert run("check", "--strict").code == 1
    assert run("fix", "not-loaded").code == 0 and run("check", "--strict").code == 0


def parts(count):
    return "".join(f"## Part {n}\n\n{TABLE.replace('E', f'E{n}.')}\n" for n in range(count))


def test_slimming_the_top_file_makes_room_for_those_that_share_its_limit(run, write, root):
    below = {
        "api/AGENTS.md": parts(5).replace("Mean", "Sens"),
        "api/v2/AGENTS.md": parts(4).replace("n", "m"),
    }
    write({"AGENTS.md": parts(31)} | below)
    assert {finding["path"] for finding in run("check", "--json", "--code", "not-loaded").json} == set(below)
    assert run("fix", "not-loaded").code == 0 and run("check", "--json", "--code", "not-loaded").json == []
    assert all((root / path).read_text() == text for path, text in below.items())


@pytest.mark.parametrize("folder", ["api", "app/{id}"])
@pytest.mark.parametrize("word", ["Meaning", "意味"])
def test_a_subfolders_file_that_is_cut_moves_sections_to_notes_beside_it(run, write, root, folder, word):
    text = parts(38).replace("Meaning", word) + f"## Releasing\n\n{STEPS}"
    write({"AGENTS.md": "- Lint.\n", f"{folder}/AGENTS.md": text, "web/AGENTS.md": parts(39)})
    before = tree(root)
    (item,) = (item for item in run("inbox", "--json").json if item["paths"] == [f"{folder}/AGENTS.md"])
    assert run("inbox", "apply", item["id"]).code == 0
    assert {f["path"] for f in run("check", "--json", "--code", "not-loaded").json} == {"web/AGENTS.md"}
    left, notes = (root / folder / "AGENTS.md").read_text(), list((root / folder).glob(".agents/notes/*.md"))
    assert all(f"Read `{note.relative_to(root)}` when" in left for note in notes) and 0 < len(notes) < 15
    assert set(text.splitlines()) <= set("".join([left, *(note.read_text() for note in notes)]).splitlines())
    assert run("undo").code == 0 and tree(root) == before
    assert run("slim").code == 0 and run("check", "--json", "--code", "not-loaded").json == []


def test_a_file_between_gives_way_when_the_one_that_is_cut_cannot(run, write, root):
    rules = "".join(f"- Never do thing number {n}.\n" for n in range(200))
    write({"AGENTS.md": "- Lint.\n", "api/AGENTS.md": parts(31), "api/v2/AGENTS.md": rules})
    assert run("fix", "not-loaded").code == 0 and run("check", "--json", "--code", "not-loaded").json == []
    assert (root / "api/v2/AGENTS.md").read_text() == rules


def test_a_subfolders_file_stays_whole_where_the_top_one_leaves_it_no_room(run, write, root):
    rules = "".join(f"- Never do thing number {n}.\n" for n in range(1200))
    write({"AGENTS.md": f"# Rules\n\n## All\n\n{rules}", "api/AGENTS.md": parts(5)})
    before = tree(root)
    assert not any("slim" in f["fixes"] for f in run("check", "--json", "--code", "not-loaded").json)
    assert "Codex still cuts api/AGENTS.md" in run("slim").err and tree(root) == before


def test_notes_stay_beside_a_subfolders_file_where_git_ignores_the_usual_place(run, write, root):
    git(root, "init")
    write({".gitignore": ".agents/\n", "AGENTS.md": "- Lint.\n", "api/AGENTS.md": parts(38)})
    assert run("slim").code == 0
    assert {note.parent for note in root.glob("**/agent-notes/*.md")} == {root / "api/agent-notes"}


@pytest.mark.parametrize("path", ["AGENTS.md", "api/AGENTS.md"])
def test_slimming_is_not_offered_where_nothing_can_move_and_says_why(run, write, path):
    rules = "".join(f"- Never do thing number {n}.\n" for n in range(1200))
    write({"AGENTS.md": "- Lint.\n"} | {path: f"# Rules\n\n## All\n\n{rules}"})
    (item,) = run("inbox", "--json").json
    assert "never load" in item["title"] and "slim" not in [action["name"] for action in item["actions"]]
    done = run("slim")
    assert f"Codex still cuts {path}" in done.err and "nothing to slim" not in done.out


@pytest.mark.parametrize(("words", "said"), [("See the list above.", True), ("Keep it below 5 MB.", False)])
def test_moved_text_that_points_above_says_where_it_came_from(run, write, root, words, said):
    write({"CLAUDE.md": f"# Shop\n\n- Lint.\n\n## Codes\n\n{words}\n\n{TABLE}"})
    run("slim", "--to", "0")
    assert ("came from `CLAUDE.md`" in (root / ".agents/notes/codes.md").read_text()) == said


def test_what_a_tag_encloses_is_not_taken_out_of_it(run, write, root):
    tagged = f"<when_releasing>\nFirst this.\n\n{STEPS}\nThen that.\n</when_releasing>\n"
    write({"CLAUDE.md": f"# Shop\n\n<rules>\n\n## Work\n\n{tagged}\n## Codes\n\n{TABLE}\n</rules>\n"})
    run("slim", "--to", "0")
    after = (root / "CLAUDE.md").read_text()
    assert tagged in after and TABLE not in after


def test_a_mark_stands_between_passages_that_were_not_neighbours(run, write, root):
    first, second = "- Never cache a chat.\n", "- It is never the source of truth.\n"
    moving = f"{TABLE}\n- Files have a locator.\n"
    write({"CLAUDE.md": f"# Shop\n\n## Stores\n\n{first}\n{moving}{second}- Runs write files.\n"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"applies.\n\n{first}\n[…]\n\n{second}")
    note = (root / ".agents/notes/stores.md").read_text()
    assert note.endswith(f"## Stores\n\n{moving}\n[…]\n\n- Runs write files.\n")


def test_a_short_list_is_not_parted_from_an_item_that_only_says_what_never_happens(run, write, root):
    modes = "Choose a mode.\n\n- `optional` may run as a task. Use this.\n- `forbidden` never runs as one.\n"
    write({"CLAUDE.md": f"# Shop\n\n## Tasks\n\n{TABLE}\n{modes}"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"applies.\n\n{modes}")


def test_a_rule_that_stays_keeps_the_subject_and_the_words_that_explain_it(run, write, root):
    filler = "".join(f"Plain fact number {n} stands here. " for n in range(30))
    files = f"**Files have owners.** {filler}\n\n- The locator's memo is never the source of truth.\n"
    clash = "With bare names two tools would otherwise share one name, never a good thing for a caller."
    names = f"**Tools:**\n\n- {filler}\n- **Markers** are reserved. {clash} {filler}\n"
    write({"CLAUDE.md": f"# Shop\n\n## Stores\n\n{files}\n{names}"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().splitlines()[-2:] == [
        "- Files have owners: The locator's memo is never the source of truth.",
        f"- **Markers** are reserved. {clash}",
    ]
    assert (root / ".agents/notes/stores.md").read_text() == f"## Stores\n\n{files}\n{names}"


def test_a_bullet_that_is_indented_too_little_stays_with_its_step(run, write, root):
    steps = "10. Test.\n11. Respect the types.\n   - NEVER cast them.\n"
    write({"CLAUDE.md": f"# Shop\n\n## Work\n\n{TABLE}\n{steps}"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"applies.\n\n{steps}")


def test_what_two_named_comments_enclose_stays_between_them(run, write, root):
    fenced = "<!-- framework-only -->\n\nRun the index.\n\n<!-- /framework-only -->\n"
    write({"CLAUDE.md": f"# Shop\n\n## Codes\n\n{TABLE}\n{fenced}"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"applies.\n\n{fenced}")


def test_a_link_from_a_document_follows_a_heading_that_leaves(run, write, root):
    links = "See [gates](../CLAUDE.md#test-gates) and [checks](../CLAUDE.md#checks).\n"
    write({"CLAUDE.md": f"# Shop\n\n## Checks\n\n### Test gates\n\n{TABLE}", "docs/dev.md": links})
    commit(root)
    before = tree(root)
    run("slim", "--to", "0")
    followed = links.replace("CLAUDE.md#test", ".agents/notes/checks.md#test")
    assert (root / "docs/dev.md").read_text() == followed
    assert run("undo").code == 0 and tree(root) == before


def test_a_rule_from_a_table_stays_with_the_subject_of_its_row(run, write, root):
    facts = "".join(f"Plain fact number {n} stands here. " for n in range(12))
    rule = "Never take the date from the time at which the file was last written."
    write(
        {"CLAUDE.md": f"# Shop\n\n## Codes\n\n{TABLE}| `dates.js` | {facts}{rule} |\n| E99 | Never retry |\n"}
    )
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith(f"\n- `dates.js`: {rule}\n- E99: Never retry\n")


def test_a_field_above_a_list_is_not_taken_for_its_subject(run, write, root):
    intent = "**Intent:** " + "".join(f"Plain fact number {n} stands here. " for n in range(30))
    write({"CLAUDE.md": f"# Shop\n\n## Bar\n\n{intent}\n\n- Location: top, always visible\n"})
    run("slim", "--to", "0")
    assert (root / "CLAUDE.md").read_text().endswith("\n\n- Location: top, always visible\n")


def test_an_index_that_can_be_fitted_is_not_left_to_the_person(run, write):
    facts = "".join(f"- Fact number {n} is plain.\n" for n in range(1500))
    write({"SOUL.md": "Kind.\n", "AGENTS.md": "- Lint.\n", "MEMORY.md": facts})
    assert run("inbox", "--json").json[0]["actions"][0]["name"] == "fit"
    assert "shorten it yourself" not in run("slim").err
