import json

import pytest

from memdesk.store.files.disk import Disk
from memdesk.store.review.registry import all_rules
from tests.layers import ARCHIVE, ARCHIVE_INDEX, CONTINUITY, fact, found, layer, logs

THREAD = "memory/open-threads/thread-a-a.md"
POLICY = "memory/decay-policy.md"
RAISED = {
    "both": layer(fact("a-a")) | {ARCHIVE: fact("a-a")},
    "over-archived": layer() | {ARCHIVE: fact("a-a")} | logs(21, {0: "a-a"}),
    "conflict-marker": layer("<<<<<<< HEAD\n"),
    "version-manifest": layer() | {".agent/version.md": ""},
    "overdue": layer(fact("a-a")) | logs(22, {0: "a-a"}),
    "stale-metadata": layer(fact("a-a")) | logs(10, {0: "a-a"}),
    "dangling": layer(fact("a-a", more=" | supersedes: z-z")),
    "date-only-session": layer() | {"memory/sessions/2026-01-01.md": "Log\n"},
    "review-overdue": layer(state="- **last_review:** 2026-01-02 | through 2026-01-02-120000\n") | logs(12),
    "continuity-bloat": layer(fact("a-a"), fact("b-b")) | {POLICY: "- continuity_max_facts: 1\n"},
    "closed-thread-bloat": layer(fact("a-a", "[x] A\n  b")) | {POLICY: "- closed_narrative_max_lines: 2\n"},
    "secret-material": layer() | {"memory/sessions/2026-01-01-000000.md": "password: " + "k9" * 5},
    "duplicate-id": layer(fact("a-a")) | {THREAD: fact("a-a")},
    "thread-file": layer() | {THREAD: fact("b-b")},
    "duplicate-state-key": layer(state="- **status:** a\n- **Status:** b\n"),
    "thread-stale": layer(fact("a-a", "[ ] Ask.")) | logs(42, {0: "a-a"}),
    "unreadable": layer() | {"memory/vision.md": b"\xff"},
    "not-loaded": {"MEMORY.md": "".join(f"- Item {n}\n" for n in range(201))},
    "over-limit": {"USER.md": "a\n§\n" + "b" * 1400},
    "orphan": {"MEMORY.md": "", "a.md": "A\n"},
    "never-used": layer(fact("a-a")) | logs(1),
    "invariants-due": layer(fact("a-a", tier="core")) | logs(40),
    "stale": layer(fact("a-a", created="2026-06-02")),
    "unstamped": {"MEMORY.md": "- Use tabs\n"},
    "bad-header": {"MEMORY.md": "- [A](a.md)\n", "a.md": "---\ndescription: Rule: tabs\n---\nTabs.\n"},
    "bad-time": {"MEMORY.md": "- Use tabs `[written_at: now]`\n"},
    "vague-source": {"MEMORY.md": "- Use tabs `[written_at: 2026-08-30 source_event: claude]`\n"},
}
QUIET = {
    "over-archived": layer() | {ARCHIVE: fact("a-a")} | logs(22, {0: "a-a"}),
    "conflict-marker": layer() | {"memory/sessions/2026-01-01-000000.md": "<<<<<<< HEAD\n"},
    "version-manifest": layer() | {".agent/version.md": "- **version:** 4.38.0\r\n"},
    "overdue": layer(fact("a-a"), fact("b-b", "[ ] Ask."), fact("c-c")) | logs(22, {0: "b-b", 1: "a-a"}),
    "stale-metadata": layer(fact("a-a", uses=9)) | logs(9, {0: "a-a"}),
    "dangling": layer(fact("a-a", more=" | supersedes: z-z")) | {"memory/vision.md": fact("z-z")},
    "review-overdue": layer(state="- **last_review:** 2026-01-02 (through 2026-01-02-120000.md)\n")
    | logs(11),
    "continuity-bloat": layer(fact("a-a"), fact("b-b", tier="core"))
    | {POLICY: "- continuity_max_facts: 1\n"},
    "closed-thread-bloat": layer(fact("a-a", "[x] A\n\n  b")) | {POLICY: "- closed_narrative_max_lines: 3\n"},
    "thread-file": layer() | {THREAD: fact("a-a")},
    "thread-stale": layer(fact("a-a", "[ ] Ask.")) | logs(41, {0: "a-a"}),
    "orphan": {"MEMORY.md": "- [[Bee]]\n", "a.md": "A\n", "b.md": "---\nname: Bee\n---\n- [A](a.md)\n"},
    "invariants-due": layer(fact("a-a", tier="core")) | logs(39),
    "stale": layer(fact("a-a", created="2026-06-03"), fact("b-b", more=" | revised_at: 2026-08-01")),
    "vague-source": {"MEMORY.md": "- Use tabs `[written_at: 2026-08-30 source_event: guess, epic:E-2]`\n"},
}


@pytest.mark.parametrize("code", RAISED)
def test_a_fault_is_raised_once_and_its_level_decides_the_exit(code, write, run):
    write(RAISED[code])
    result = run("check", "--json", "--code", code)
    assert [finding["level"] for finding in result.json] == [all_rules()[code].level]
    assert result.code == (all_rules()[code].level == "error")
    assert run("check", "--strict", "--code", code).code == (all_rules()[code].level != "hint")


@pytest.mark.parametrize("code", QUIET)
def test_the_near_side_of_a_bound_raises_nothing(code, write, run):
    write(QUIET[code])
    assert found(run, code) == []


@pytest.mark.parametrize("name", ["simple-proxy", "mercury", "mercury-nodejs"])
def test_real_layers_give_what_their_own_lint_gives(name, corpus, shared, run):
    corpus(f"continuity/{name}")
    expected = json.loads((shared / "expected" / name / "findings.json").read_text())
    findings = [finding for finding in run("check", "--json").json if finding["level"] != "hint"]
    assert {finding["code"] for finding in findings} - expected.keys() == set(expected.pop("also"))
    assert {code: sorted(f["id"] for f in findings if f["code"] == code) for code in expected} == expected


def test_the_five_items_that_drop_out_are_named(write, run):
    write({"MEMORY.md": "".join(f"- Item {n}\n" for n in range(1, 206))})
    assert found(run, "not-loaded", "line") == [201, 202, 203, 204, 205]


@pytest.mark.parametrize("letter", ["x", "记"])
def test_the_load_limit_counts_utf16_units(letter, write, run):
    write({"MEMORY.md": "".join(f"- {n:03}{letter * 120}\n" for n in range(200))})
    assert found(run, "not-loaded", "line") == [199, 200]


def test_only_a_wiki_link_that_names_nothing_dangles(write, run):
    body = "---\nname: a\n---\n\n[[stem]] [[Its Name|x]] [[:space:]] `[[code]]` ![[map.png]]\n[[gone#part]]\n"
    index = "- [A](a.md)\n- [S](stem.md)\n"
    write({"MEMORY.md": index, "a.md": body, "stem.md": "---\nname: its name\n---\nS\n", "img/map.png": ""})
    assert found(run, "dangling", "message") == ["[[gone]] names nothing"]
    assert found(run, "dangling", "line") == [6]
    write({"gone.png": "", "gone.md": "Back\n"})
    assert found(run, "dangling") == []


def test_an_index_line_that_names_nothing_dangles(write, run):
    write(
        {"n/MEMORY.md": "# M\n\n- [Gone](gone.md)\n", ARCHIVE_INDEX: "- z-z — Words — faded — x.md\n"}
        | layer()
    )
    assert found(run, "dangling", "path") == [ARCHIVE_INDEX, "n/MEMORY.md"]


def test_a_suspected_secret_is_never_printed(write, run):
    secret = "ghp" + "_" + "a1B2" * 9
    write(
        {"MEMORY.md": f"- [A](a.md)\n- Key `[written_at: {secret}]`\n", "a.md": f"[[{'x ' * 30}{secret}]]\n"}
    )
    assert len(found(run, "secret-material")) == 2
    assert "a1B2a1" not in run("check").out + run("check", "--json").out


def test_findings_follow_the_files(write, run):
    write(layer(fact("a-a")) | logs(22, {0: "a-a"}))
    assert found(run, "overdue", "path") == [CONTINUITY]
    write(logs(23, {0: "a-a", 22: "a-a"}))
    assert found(run, "overdue") == []


def test_a_link_in_the_header_of_a_vault_note_can_dangle(write, run):
    header = '---\nrelated:\n  - "[[b]]"\n  - "[[gone]]"\nsupersedes: "[[lost]]"\n---\n'
    write({"a.md": f"{header}Text.\n", "b.md": "---\ntitle: B\n---\nText.\n"})
    assert sorted(found(run, "dangling", "line")) == [1, 4]


@pytest.mark.parametrize("link", ["a-permalink", "kb/a-permalink", "memory://kb/a-permalink", "api-design"])
def test_a_link_in_a_vault_may_give_a_permalink(link, write, run):
    notes = {
        "One.md": "---\npermalink: kb/a-permalink\n---\nA\n",
        "x.md": "---\ntitle: API: Design\n---\nB\n",
    }
    write(notes | {"b.md": f"---\ntitle: B\n---\n[[{link}]] [[kb/other]]\n"})
    assert found(run, "dangling", "message") == ["[[kb/other]] names nothing"]


@pytest.mark.parametrize("folds_case", [True, False])
def test_a_link_that_differs_in_case_dangles_only_where_case_matters(folds_case, write, run, monkeypatch):
    monkeypatch.setattr(Disk, "exists", lambda _, path: (path.lower() if folds_case else path) == "tabs.md")
    write({"MEMORY.md": "- [Tabs](Tabs.md)\n", "tabs.md": "Use tabs.\n"})
    assert (found(run, "orphan"), found(run, "dangling", "line")) == ([], [] if folds_case else [1])


def test_an_index_line_may_name_a_note_that_has_become_a_rule(write, run):
    index = "## Promoted\n\n- `tabs.md` — Use tabs.\n- [Ports](ports.md)\n- `gone.md` — Old.\n"
    write(
        {".claude/memory/MEMORY.md": index}
        | {f".claude/rules/{n}.md": "- A rule.\n" for n in ("tabs", "ports")}
    )
    assert found(run, "dangling", "line") == [4, 5]
