import pytest


@pytest.fixture
def pairs(write, ws):
    def kinds(files):
        write({"MEMORY.md": "# Memory\n"} | files)
        ws.scanner.scan()
        return [pair.kind for pair in ws.conflicts.all()]

    return kinds


@pytest.mark.parametrize(
    ("a", "b", "kinds"),
    [
        ("Do not run gradle.", "Do not run gradle. The user builds by hand.", ["duplicate"]),
        (
            "Use tabs.",
            "Use tabs. Screen readers, braille displays and two editors here cope better.",
            ["duplicate"],
        ),
        ("Use tabs.", "Use tabs. Keys rotate. Logs expire. Mail waits. Builds are cached.", []),
    ],
)
def test_a_text_repeated_with_a_reason_added_is_a_duplicate(pairs, a, b, kinds):
    assert pairs({"MEMORY.md": f"- {a}\n- {b}\n"}) == kinds


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "## 2026-03-01\n- We have 1427 tests.\n## 2026-03-02\n- We have 1435 tests.\n"},
        {"2026-03-01.md": "The suite has 1427 tests.\n", "2026-03-02.md": "The suite has 1435 tests.\n"},
        {
            "a.md": "## Session 4\n### Tests\nThe suite has 1427 tests.\n",
            "b.md": "The suite has 1435 tests.\n",
        },
        {"MEMORY.md": "## 2026-03-01\n- All checks pass.\n## 2026-03-02\n- All checks pass.\n"},
    ],
)
def test_what_a_log_counts_or_repeats_is_a_record_and_no_rival(pairs, files):
    assert pairs(files) == []


def test_counts_outside_a_log_and_a_logged_choice_of_tool_still_clash(pairs):
    text = "## 2026-03-01\n- Install with npm.\n## Rules\n- Install with pnpm.\n"
    counts = {"a.md": "The suite has 1427 tests.\n", "b.md": "The suite has 1435 tests.\n"}
    assert pairs({"MEMORY.md": text} | counts) == ["conflict", "conflict"]


def test_excluded_files_get_no_pair_and_no_finding_but_are_still_listed(write, run):
    write({"MEMORY.md": "- Install with npm.\n", "old/a.md": "Install with pnpm. See [[gone]].\n"})
    assert len(run("conflicts", "list", "--json").json) == 1
    assert "old/a.md" in {finding["path"] for finding in run("check", "--json").json}
    write({".memdesk.toml": 'exclude = ["old/"]\n'})
    assert run("conflicts", "list", "--json").json == []
    assert "old/a.md" not in {finding["path"] for finding in run("check", "--json").json}
    assert "old/a.md" in {memory["id"] for memory in run("list", "--json").json}


@pytest.mark.parametrize(
    ("instruction", "note"),
    [
        ("Never squash commits.", "Always squash commits."),
        ("Install with npm", "Install with pnpm."),
        ("The request timeout is 30 seconds", "The request timeout is 60 seconds."),
        ("Runtime: Node 18", "The project needs Node 20."),
    ],
)
def test_an_instruction_that_a_note_plainly_contradicts_is_a_conflict(pairs, instruction, note):
    assert pairs({"CLAUDE.md": f"# Rules\n\n- {instruction}\n", "a.md": f"{note}\n"}) == ["conflict"]


@pytest.mark.parametrize(
    "text",
    [
        "## Layers\n- Location: `lib/plot/`\n- Location: `lib/events/`\n",
        "## Tasks\n- Commit the fix with a message\n## Safety\n**Never commit:**\n- keys\n",
        "## Safety\n- Never write tokens to disk\n## Never do\n- Write tokens to disk\n",
        "## Checks\n- NO deployment, NO packaging\n## Tasks\n- Deploy with the script\n",
        "## Tools\n- Use `hash_key()` for debug logging\n## Logs\n- Use `hash_key(key)` for debug logging\n",
        "## Tools\n- Use `escape()` for text content\n## Tests\n- `escape()` - entity escaping\n",
        "## Fixing\n1. Commit and push\n## Releasing\n1. Commit and push\n",
        "## Docs\n- Server: localhost:8080\n## Site\n- Server: localhost:4321\n",
        "## Search\n- Effort: 4 points\n## Export\n- Effort: 2 points\n",
        "## Rules\n- Promoted at learner count=2\n- Promoted at learner count=8\n",
        "## Lists\n- Level 1: `a`\n- Level 2: `b`\n",
        "## New screens\n- Follow ACTION 1\n## New models\n- Follow ACTION 4\n",
        "## Screens\n- Create the source folder: `core/`\n## Models\n- Create the source folder: `data/`\n",
        "## Stack\n- Framework: Svelte 5\n## Tasks\n- Finish the Svelte 4→5 migration\n",
    ],
)
def test_points_of_an_instruction_file_that_only_share_words_are_no_pair(pairs, text):
    assert pairs({"CLAUDE.md": f"# Guide\n{text}"}) == []


@pytest.mark.parametrize(("other", "kinds"), [("web/CLAUDE.md", []), ("CLAUDE.md", ["conflict"])])
def test_instructions_clash_only_if_some_folder_falls_under_both(pairs, other, kinds):
    assert pairs({"api/CLAUDE.md": "- Install with npm.\n", other: "- Install with pnpm.\n"}) == kinds


def test_a_status_is_no_rival_of_itself(pairs):
    rule = "- `status.md` — update when features are added, changed, or removed"
    assert "conflict" not in pairs({"CLAUDE.md": f"{rule}; add the commit\n", "AGENTS.md": f"{rule}.\n"})


def test_plain_opposites_in_one_instruction_file_are_a_conflict(pairs):
    assert pairs({"CLAUDE.md": "- Never squash commits.\n- Always squash commits.\n"}) == ["conflict"]


def test_a_series_is_counted_listed_on_request_and_can_be_decided(write, run):
    rules = "".join(f"- Keep every {thing} small\n" for thing in ("file", "patch", "icon", "query", "form"))
    write({"CLAUDE.md": rules, ".claude/rules/size.md": rules})
    assert run("conflicts", "list", "--json").json == []
    assert "5 pairs held back" in run("conflicts", "list").out
    first, *rest = run("conflicts", "list", "--series", "--json").json
    run("conflicts", "dismiss", first["id"])
    assert run("conflicts", "list", "--series", "--json").json == rest
    assert len(rest) == 4


def test_a_large_first_run_finds_what_a_small_one_does(pairs, monkeypatch):
    monkeypatch.setattr("memdesk.store.memories.claims._MANY", 1)
    reason = "Screen readers, braille displays and two editors here cope better."
    text = f"- Use tabs.\n- Use tabs. {reason}\n- Install with npm.\n- Install with pnpm.\n"
    assert pairs({"MEMORY.md": text}) == ["conflict", "duplicate"]


def test_what_is_not_so_yet_does_not_contradict_its_denial(pairs):
    assert "conflict" not in pairs({"MEMORY.md": "- Nothing deals damage yet.\n- Nothing deals damage.\n"})


@pytest.mark.parametrize(("other", "kinds"), [(".claude/skills/b/SKILL.md", []), ("CLAUDE.md", ["conflict"])])
def test_a_skill_clashes_with_the_projects_rules_but_not_with_another_skill(pairs, other, kinds):
    assert (
        pairs({".claude/skills/a/SKILL.md": "- Install with npm.\n", other: "- Install with pnpm.\n"})
        == kinds
    )


def test_two_long_notes_count_their_own_work_but_can_clash_with_an_instruction(pairs):
    steps = "".join(f"Step {letter} is done. " for letter in "bcdefghijklmn")
    notes = {"a.md": f"{steps}All 82 tests pass.\n", "b.md": "Other. " + f"{steps}All 85 tests pass.\n"}
    assert "conflict" not in pairs(notes)
    assert pairs({"CLAUDE.md": "- All 82 tests pass\n"}).count("conflict") == 1


def test_a_count_that_every_note_fills_in_is_a_series(pairs):
    assert pairs({f"{n}.md": f"The review queue has {n} open items.\n" for n in range(2, 9)}) == []
    assert pairs({f"{n}.md": "Other words.\n" * (n % 2) for n in range(4, 9)}).count("conflict") == 1
