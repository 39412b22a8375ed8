import json
import shutil
from pathlib import Path

import pytest

from tests.chats import Claude, Codex, Gemini, lesson
from tests.stand_ins import installer
from tests.support import commit, git, tree

RULE = "Use pnpm, never npm."
FIRST, SECOND = ("s1", "no, we use pnpm here"), ("s2", "why npm again?")
KEY = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"


@pytest.fixture
def chats(root, write):
    write({"CLAUDE.md": "- Indent with tabs.\n"})
    commit(root)
    first = Claude(root, "s1", "2026-08-20").say("add a test").reply("I ran npm install").say(FIRST[1])
    return first, Codex(root, "s2", "2026-08-28").say(f"{SECOND[1]} it breaks the walnut lock file")


@pytest.fixture
def answer(run):
    def give(*lessons, again=False):
        (packet,) = run("audit", "packets", "--chats", "--json", *["--again"] * again).json
        return run("audit", "answer", packet["id"], "-", "--json", input=json.dumps({"lessons": lessons}))

    return give


def staged(run):
    return run("staging", "list", "--json").json


def prompts(run, *more):
    return [packet["prompt"] for packet in run("audit", "packets", "--chats", "--json", *more).json]


def findings(run, code):
    return [row for row in run("check", "--json").json if row["code"] == code]


def test_a_packet_has_what_was_typed_and_the_rules_but_no_output_paste_or_credential(chats, run):
    log = "".join(f"    at run (/app/x.js:{n}:7)\n" for n in range(500))
    chats[0].open("CLAUDE.md").inject("injected").say(f"it fails with {KEY} for @me\n{log}so never skip it")
    (prompt,) = prompts(run)
    for words in (
        'SESSION "s1"',
        FIRST[1],
        "agent: I ran npm install",
        "Indent with tabs",
        "so never skip it",
    ):
        assert words in prompt
    for words in ("a tool's output", "injected", "x.js", KEY[8:], " @me"):
        assert words not in prompt


def test_odd_text_in_a_chat_or_a_lesson_stays_text(chats, run, root, tmp_path, monkeypatch):
    said = "use `a::b` [not c] @scope/d"
    Claude(root, "s`3, x", "2026-08-29").say(f"half an emoji \ud83d\0 \x1b[2J {said}")
    reply = json.dumps({"lessons": [lesson("Use a::b → [c] {count}", ("s`3, x", said), FIRST)]})
    agent = installer(tmp_path, monkeypatch)(f"print({reply!r})")
    assert run("audit", "run", "--chats", "--command", agent, "--yes").code == 0
    (candidate,) = staged(run)
    assert (candidate["content"], candidate["sightings"][-1]["quote"]) == ("Use a::b → [c] {count}", said)
    assert run("staging", "promote", candidate["id"]).code == 0


def test_no_other_audit_sends_a_chat(chats, run, answer):
    answer(lesson(RULE, FIRST, SECOND))
    sent = run("audit", "packets", "--json").out
    assert "Indent with tabs" in sent and "pnpm" not in sent


def test_a_lesson_of_two_sessions_is_eligible_and_nothing_of_it_reaches_git(
    chats, run, answer, root, scratch
):
    assert answer(lesson(RULE, SECOND, FIRST, FIRST)).json == {"accepted": 1, "new": 1, "dropped": []}
    (candidate,) = staged(run)
    assert [candidate[key] for key in ("content", "count", "state", "first_seen", "last_seen")] == [
        *(RULE, 2, "eligible", "2026-08-20", "2026-08-28")
    ]
    assert [each["quote"] for each in candidate["sightings"]] == [FIRST[1], SECOND[1]]
    assert git(root, "status", "--porcelain", "--ignored") == ""
    assert not [name for name, data in tree(scratch / "store").items() if b"walnut" in data]


@pytest.mark.parametrize(
    "false",
    [
        ("s2", "always use pnpm"),
        ("s2", FIRST[1]),
        ("s1", "I ran npm install"),
        ("s7", SECOND[1]),
        ("s2", "y np"),
    ],
    ids=["made up", "another session's", "the agent's", "no such session", "parts of words"],
)
def test_a_sighting_that_the_person_did_not_type_there_does_not_count(chats, run, answer, false):
    assert len(answer(lesson(RULE, FIRST, false)).json["dropped"]) == 1
    assert [each["count"] for each in staged(run)] == [1]


def test_no_queue_is_made_in_a_project_that_may_come_under_git_later(run, answer, root, write):
    write({"memory/MEMORY.md": "# Memory\n"})
    Codex(root).say(FIRST[1])
    answer(lesson(RULE, FIRST))
    assert len(staged(run)) == 1 and list(tree(root)) == ["memory/MEMORY.md"]


def test_a_copied_session_adds_no_sighting(chats, run, answer):
    chats[0].path.with_name("s9.jsonl").write_text(chats[0].path.read_text().replace('"s1"', '"s9"'))
    assert prompts(run)[0].count(FIRST[1]) == 1
    answer(lesson(RULE, FIRST, ("s9", FIRST[1])))
    assert [each["count"] for each in staged(run)] == [1]


@pytest.mark.parametrize(
    "odd", [1, {"content": RULE}, lesson(RULE, FIRST, type="gossip"), lesson(KEY, FIRST)]
)
def test_an_answer_of_which_nothing_holds_leaves_the_packet_waiting(chats, run, answer, odd):
    assert answer(odd).json["accepted"] == 0
    assert (len(prompts(run)), staged(run)) == (1, [])


def test_a_second_run_sends_only_new_chats_and_counts_them_for_the_candidate(chats, run, answer, root):
    answer(lesson(RULE, FIRST))
    assert prompts(run) == []
    Gemini(root, "s3", "2026-08-30").say("pnpm, I said")
    chats[0].say("and one more thing")
    (prompt,), (candidate,) = prompts(run), staged(run)
    assert "pnpm, I said" in prompt and "one more thing" in prompt and FIRST[1] not in prompt
    assert f"{candidate['id']}: {RULE}" in prompt
    answer(lesson("Prefer pnpm", ("s3", "pnpm, I said"), candidate=candidate["id"]))
    assert [(each["content"], each["count"]) for each in staged(run)] == [(RULE, 2)]


def test_the_same_quotes_under_other_words_add_nothing(chats, run, answer):
    answer(lesson(RULE, FIRST, SECOND))
    assert answer(lesson("Prefer pnpm", ("s1", "we use pnpm"), SECOND), again=True).json["new"] == 0
    assert [(each["content"], each["count"]) for each in staged(run)] == [(RULE, 2)]


@pytest.mark.parametrize("decision", ["reject", "dismiss", "promote"])
def test_a_decided_lesson_never_comes_back(chats, run, answer, root, decision):
    answer(lesson(RULE, FIRST, SECOND))
    (id,) = (each["id"] for each in staged(run))
    run("fix", "candidate", "--with", decision)
    Claude(root, "s3", "2026-08-30").say("pnpm, I said")
    again = ("s3", "pnpm, I said")
    answer(lesson(RULE, again), lesson("Prefer pnpm", again, candidate=id), lesson("No npm", FIRST, again))
    assert (staged(run), findings(run, "candidate")) == ([], [])
    assert (RULE in (root / "CLAUDE.md").read_text()) == (decision == "promote")


def test_a_lesson_that_was_promoted_in_other_words_and_is_said_again_is_a_warning(chats, run, answer, root):
    answer(lesson(RULE, FIRST, SECOND))
    run("staging", "promote", staged(run)[0]["id"], "--text", "Install with pnpm only.")
    commit(root, "2026-08-29T00:00:00Z")
    Claude(root, "s3", "2026-08-30").say("pnpm, I said")
    answer(lesson(RULE, ("s3", "pnpm, I said")))
    assert (staged(run), len(findings(run, "said-again"))) == ([], 1)


def test_lessons_whose_queue_was_lost_come_back_with_another_reading(chats, run, answer):
    answer(lesson(RULE, FIRST, SECOND))
    Path(staged(run)[0]["path"]).unlink()
    answer(lesson(RULE, FIRST), again=True)
    assert [each["count"] for each in staged(run)] == [2]


def test_a_lesson_of_one_old_session_is_reaped(chats, run, answer, root):
    Claude(root, "s0", "2026-08-01").say("be brief")
    answer(lesson("Answer briefly.", ("s0", "be brief")), lesson(RULE, FIRST))
    run("staging", "reap")
    assert [each["content"] for each in staged(run)] == [RULE]


def test_joined_candidates_add_up_their_sessions_and_their_quotes(chats, run, answer):
    answer(lesson(RULE, FIRST), lesson("Avoid npm.", SECOND), lesson("Test first.", ("s1", "add a test")))
    first, second, third = (each["id"] for each in staged(run))
    assert run("staging", "join", first, third, "--json").json["count"] == 1
    run("undo")
    run("staging", "join", second, first)
    joined = staged(run)[0]
    assert (joined["content"], joined["count"], joined["first_seen"]) == ("Avoid npm.", 2, "2026-08-20")
    assert len(joined["sightings"]) == 2
    assert answer(lesson(RULE, FIRST), again=True).json["new"] == 0 and len(staged(run)) == 2


def test_a_projects_own_queue_takes_the_lesson_but_never_the_persons_words(chats, run, answer, root, write):
    write({"staging.md": "# Memory Staging\n"})
    answer(lesson(RULE, FIRST), lesson("Why npm again?", SECOND))
    queue = (root / "staging.md").read_text()
    assert len(staged(run)) == 2 and RULE in queue and "again" not in queue and FIRST[1] not in queue


@pytest.mark.parametrize("text", [None, "Install with pnpm only."])
def test_why_and_forget_reach_the_quotes_of_a_promoted_lesson(chats, run, answer, scratch, text):
    answer(lesson(RULE, FIRST, SECOND))
    shutil.rmtree(scratch / "home/.codex")
    run("staging", "promote", staged(run)[0]["id"], *(["--text", text] if text else []))
    (found,) = run("why", text or RULE, "--json").json
    assert found["conversation"]["said"] == SECOND[1]
    assert run("forget", found["id"], "--yes").code == 0
    assert not [name for name, data in tree(scratch / "store").items() if b"npm" in data]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"CLAUDE.md": "- Use pnpm.\n"}, "Codex does not load this file"),
        ({"AGENTS.md": "Words.\n\n" * 5000 + "- Use pnpm.\n"}, "Codex cuts the file off"),
        (
            {"AGENTS.md": "- Use pnpm.\n", ".memdesk.toml": "context_budget = 5\n"},
            "characters that Codex starts",
        ),
        ({"AGENTS.md": "- Use pnpm.\n"}, "it does load"),
    ],
)
def test_a_rule_that_was_said_again_is_a_warning_with_its_likely_cause(
    chats, run, answer, root, write, files, cause
):
    write(files)
    commit(root, "2026-08-25T00:00:00Z")
    answer(lesson(RULE, FIRST, SECOND, rule={"path": next(iter(files)), "quote": "Use pnpm."}))
    (found,) = findings(run, "said-again")
    assert (found["level"], found["path"], staged(run)) == ("warning", next(iter(files)), [])
    assert "1 session (2026-08-28)" in found["message"] and cause in found["message"]
    assert SECOND[1] not in json.dumps(found)


def test_a_rule_that_other_text_contradicts_is_said_to_be(chats, run, answer, root, write):
    write({"AGENTS.md": "- The API listens on port 7000.\n\n- The API listens on port 8000.\n"})
    commit(root, "2026-08-25T00:00:00Z")
    answer(lesson("Use port 7000.", SECOND, rule={"path": "AGENTS.md", "quote": "listens on port 7000."}))
    assert "AGENTS.md:3 contradicts it" in findings(run, "said-again")[0]["message"]


@pytest.mark.parametrize("mended_first", [True, False])
def test_the_warning_closes_once_the_rule_has_been_made_to_load(
    chats, run, answer, root, write, mended_first
):
    write({"AGENTS.md": "- Use pnpm.\n"})
    commit(root, "2026-08-01T00:00:00Z")
    said = lesson(RULE, FIRST, rule={"path": "AGENTS.md", "quote": "Use pnpm."})
    if not mended_first:
        answer(said)
        assert "Claude Code does not load" in findings(run, "said-again")[0]["message"]
    write({"CLAUDE.md": "@AGENTS.md\n"}) if mended_first else (root / "CLAUDE.md").unlink()
    answer(said, again=True)
    assert findings(run, "said-again") == []


def test_the_fix_puts_the_rule_where_the_agent_loads_it(chats, run, answer, root, write):
    write({"CLAUDE.md": "- Use pnpm.\n", "AGENTS.md": "- Be brief.\n"})
    commit(root, "2026-08-25T00:00:00Z")
    answer(lesson(RULE, SECOND, rule={"path": "CLAUDE.md", "quote": "Use pnpm."}))
    assert run("fix", "said-again").code == 0
    assert RULE in (root / "AGENTS.md").read_text() and findings(run, "said-again") == []
    assert (root / "CLAUDE.md").read_text() == "- Use pnpm.\n"


@pytest.mark.parametrize(("path", "codes"), [("AGENTS.md", []), ("memory/pnpm.md", ["said-often"])])
def test_a_rule_that_was_written_afterwards_has_not_failed(chats, run, answer, root, write, path, codes):
    write({path: "- Use pnpm.\n", "CLAUDE.md": "@AGENTS.md\n", "memory/MEMORY.md": "# M\n"})
    commit(root, "2026-08-30T00:00:00Z")
    answer(lesson(RULE, FIRST, SECOND, rule={"path": path, "quote": "Use pnpm."}))
    assert [row["code"] for row in run("check", "--json").json if "said" in row["code"]] == codes
    assert staged(run) == []


def test_a_rule_that_is_not_there_leaves_the_lesson_a_candidate(chats, run, answer):
    outcome = answer(lesson(RULE, FIRST, SECOND, rule={"path": "CLAUDE.md", "quote": "Use pnpm."}))
    assert "does not stand" in outcome.err and len(staged(run)) == 1


def test_chats_are_sent_only_after_a_question_of_their_own(chats, run, tmp_path, monkeypatch):
    reply = json.dumps({"lessons": [lesson(RULE, FIRST, SECOND)]})
    agent = installer(tmp_path, monkeypatch)(f"open({str(tmp_path / 'sent')!r}, 'w')\nprint({reply!r})")
    refused = run("audit", "run", "--chats", "--command", agent, input="n\n")
    assert "YOUR CHATS: 3 messages that you typed in 2 sessions" in refused.err
    assert (refused.code, (tmp_path / "sent").exists()) == (1, False)
    assert run("audit", "run", "--chats", "--command", agent, input="y\n").code == 0
    assert len(staged(run)) == 1


def test_many_chats_make_several_packets_and_each_knows_the_lessons_before_it(
    chats, run, root, tmp_path, monkeypatch
):
    for number in range(40):
        chats[1].say(f"now rename the thing number {number}, " + "and then some more " * 10)
    packets = prompts(run, "--size", 9000)
    assert len(packets) > 1 and max(map(len, packets)) <= 9000
    assert "".join(packets).count("now rename the thing") == 40
    reply = json.dumps({"lessons": [lesson(RULE, FIRST)]})
    agent = installer(tmp_path, monkeypatch)(
        f"open({str(tmp_path / 'sent')!r}, 'w').write(prompt)\nprint({reply!r})"
    )
    run("audit", "run", "--chats", "--command", agent, "--yes", "--size", 9000)
    assert RULE in (tmp_path / "sent").read_text() and prompts(run) == []


def test_with_the_setting_off_there_is_no_packet(chats, run, write):
    write({".memdesk.toml": "chats = false\n"})
    outcome = run("audit", "packets", "--chats")
    assert outcome.code == 1 and "chats = false" in outcome.err
