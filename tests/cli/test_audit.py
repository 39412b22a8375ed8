import json
import shlex
import sys

import psutil
import pytest

from tests.stand_ins import answer, finding, installer
from tests.support import tree

FILES = {
    "MEMORY.md": "- [Diet](diet.md) — eats anything\n- [Dinner](dinner.md) — where\n- Be kind. Be quick.\n",
    "diet.md": "---\ndescription: Food\n---\n\n"
    "Pat cycles to work. Pat has been\nvegetarian for years. Pat likes tea.\n",
    "dinner.md": "# Dinner\r\n\r\n- Book the grill, since Pat loves steak.\r\n"
    "- Pay by card.\r\n- Bring Pat coffee.\r\n",
}
VEGETARIAN, STEAK = ("diet.md", "Pat has been vegetarian"), ("dinner.md", "Pat loves steak")
DIET = finding(VEGETARIAN, STEAK, fix=("dinner.md", "loves steak", "loves its salads"))
DRINK = finding(("diet.md", "Pat likes tea."), ("dinner.md", "- Bring Pat coffee."))
HOOK = finding(("MEMORY.md", "eats anything"), VEGETARIAN)


@pytest.fixture(autouse=True)
def program(write, tmp_path, monkeypatch):
    write(FILES)
    return installer(tmp_path, monkeypatch)


@pytest.fixture
def waiting(run):
    return lambda *flags: run("audit", "packets", "--json", *flags).json


@pytest.fixture
def pairs(run):
    return lambda: run("conflicts", "list", "--json").json


@pytest.fixture
def take(run, waiting):
    def take_answer(*findings):
        [packet] = waiting("--again")
        return run("audit", "answer", packet["id"], "-", "--json", input=answer(*findings)).json

    return take_answer


def test_an_answer_gives_pairs_between_passages_and_is_remembered(root, run, take, waiting, pairs):
    before = tree(root)
    assert "3 of 3 memories never audited" in run("audit", "status").out
    assert take(DIET, DRINK) == {"accepted": 2, "new": 2, "dropped": []}
    diet, drink = pairs()
    assert [diet[key] for key in ("origin", "a", "line_a", "path_b", "line_b", "sentence_a")] == [
        *("audit", "diet.md", 5, "dinner.md", 3, "Pat has been vegetarian for years.")
    ]
    assert drink["id"] != diet["id"] and waiting() == [] and tree(root) == before
    assert "3 memories, all audited" in run("audit", "status").out
    assert take(DIET, finding(STEAK, ("diet.md", "for years")))["new"] == 0 and len(pairs()) == 2


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (finding(VEGETARIAN, ("dinner.md", "Pat adores steak")), "does not stand in"),
        (finding(VEGETARIAN, ("../secret.md", "Pat")), "is not in the packet"),
        (finding(VEGETARIAN, ("diet.md", "for years")), "the same passage"),
        (finding(VEGETARIAN, ("dinner.md", " ")), "lacks"),
        (finding(VEGETARIAN, STEAK, kind="order"), "kind"),
        ("text", "not a JSON object"),
    ],
)
def test_a_finding_that_the_files_do_not_bear_out_is_dropped(take, waiting, pairs, bad, reason):
    [dropped] = take(bad)["dropped"]
    assert reason in dropped["reason"] and pairs() == [] and len(waiting()) == 1


@pytest.mark.parametrize(
    "fix",
    [
        ("dinner.md", "Pay by card.", "Pay cash."),
        ("MEMORY.md", "loves steak", "x"),
        ("dinner.md", "steak", "\x1b[2J"),
    ],
)
def test_a_fix_outside_its_passage_or_with_control_characters_is_discarded(take, pairs, fix):
    take(finding(VEGETARIAN, STEAK, fix=fix))
    assert [pair["fix"] for pair in pairs()] == [None]


def test_a_reason_cannot_drive_the_terminal(run, take):
    take(finding(VEGETARIAN, STEAK, reason="\x1b]0;title\x07[bold]Hm"))
    assert "␛]0;title␇[bold]Hm" in run("conflicts", "list").out


def test_a_quote_with_a_masked_credential_finds_its_passage(write, take, pairs):
    write({"diet.md": "Order meals with ghp_" + "a1B2" * 9 + " daily.\n"})
    take(finding(("diet.md", "Order meals with [redacted] daily."), STEAK))
    assert [pair["line_a"] for pair in pairs()] == [1]


@pytest.mark.parametrize(
    ("found", "keep", "flag", "path", "old", "new"),
    [
        (DIET, "diet.md", "--use-fix", "dinner.md", "loves steak", "loves its salads"),
        (DIET, "diet.md", "--passage", "dinner.md", "- Book the grill, since Pat loves steak.\r\n", ""),
        (DIET, "B", "--passage", "diet.md", " Pat has been\nvegetarian for years.", ""),
        (finding(("diet.md", "Food"), STEAK), "B", "--passage", "diet.md", "description: Food\n", ""),
        (HOOK, "diet.md", "--passage", "MEMORY.md", "- [Diet](diet.md) — eats anything\n", ""),
        (finding(VEGETARIAN, ("diet.md", "likes tea")), "A", "--passage", "diet.md", " Pat likes tea.", ""),
    ],
)
def test_keeping_one_side_changes_only_the_others_passage(
    root, run, take, pairs, found, keep, flag, path, old, new
):
    take(found)
    before, [pair] = tree(root), pairs()
    assert run("conflicts", "resolve", pair["id"], "--keep", keep, flag).code == 0
    assert tree(root) == before | {path: FILES[path].replace(old, new).encode()} and pairs() == []
    run("undo")
    assert tree(root) == before and [again["id"] for again in pairs()] == [pair["id"]]


def test_passage_also_serves_a_pair_that_the_rules_found(root, write, run, pairs):
    write({"MEMORY.md": "- Mail waits. The mailer uses port 2525.\n- The mailer uses port 1025.\n"})
    [pair] = pairs()
    run("conflicts", "resolve", pair["id"], "--keep", pair["b"], "--passage")
    assert (root / "MEMORY.md").read_text() == "- Mail waits.\n- The mailer uses port 1025.\n"


def test_a_fix_is_only_for_the_side_that_loses(run, take, pairs):
    take(DIET)
    refused = run("conflicts", "resolve", pairs()[0]["id"], "--keep", "dinner.md", "--use-fix")
    assert refused.code == 1 and "no fix was proposed for diet.md:5" in refused.err


def test_without_a_flag_the_whole_memory_is_retired_with_a_warning(run, take, pairs):
    take(DIET, DRINK)
    done = run("conflicts", "resolve", pairs()[0]["id"], "--keep", "diet.md")
    assert "retires all of dinner.md, with 30 characters" in done.err and pairs() == []


def test_a_pair_and_its_dismissal_last_until_one_of_its_passages_changes(write, run, take, pairs):
    take(DIET, DRINK)
    diet, drink = pairs()
    run("conflicts", "dismiss", drink["id"])
    write({"diet.md": "Pat walks to work.\n\nPat has\nbeen vegetarian for years. Pat likes tea.\n"})
    assert [(pair["id"], pair["line_a"]) for pair in pairs()] == [(diet["id"], 3)]
    write({"diet.md": "Pat has been vegetarian for weeks. Pat likes tea. Really."})
    assert pairs() == []


def test_pairs_that_share_a_passage_stand_together(take, pairs):
    take(DIET, DRINK, HOOK)
    assert [(pair["a"], pair["line_b"]) for pair in pairs()] == [
        ("diet.md", 3),
        ("MEMORY.md", 5),
        ("diet.md", 5),
    ]


def test_a_pair_that_the_rules_found_too_is_listed_once(write, take, pairs):
    write({"MEMORY.md": "- The mailer listens on port 2525.\n- The mailer listens on port 1025.\n"})
    take(finding(("MEMORY.md", "1025"), ("MEMORY.md", "2525")))
    assert [pair["origin"] for pair in pairs()] == ["audit"]


@pytest.mark.parametrize("side", [STEAK, ("MEMORY.md", "Be kind.")])
def test_forget_takes_the_models_words_about_a_memory_out_of_the_store(scratch, run, take, pairs, side):
    take(finding(VEGETARIAN, side, reason="A retelling with zucchini."))
    assert run("forget", pairs()[0]["b"], "--yes").code == 0
    assert not any(b"zucchini" in data for data in tree(scratch / "store").values())


def test_run_asks_first_and_sends_nothing_without_a_yes(scratch, run, program, waiting):
    command = program(f"open({str(scratch / 'sent')!r}, 'w').write(prompt); print({answer(DIET)!r})")
    [packet] = waiting()
    for reply in ("", "n\n"):
        declined = run("audit", "run", "--command", command, input=reply)
        assert declined.code == 1 and not (scratch / "sent").exists()
    assert (
        f"{len(packet['prompt']):,} characters from 3 files" in declined.err and "own powers" in declined.err
    )
    done = run("audit", "run", "--command", command, "--json", input="y\n")
    assert done.json == {"packets": 1, "accepted": 1, "dropped": 0, "failed": 0}
    assert (scratch / "sent").read_text() == packet["prompt"] and waiting() == []


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (f"print({answer(finding(VEGETARIAN, ('dinner.md', 'made up')))!r})", "does not stand in"),
        (f"print({answer(finding(VEGETARIAN, ('/etc/passwd', 'root')))!r})", "not in the packet"),
        ("""print('Draft {"findings": []} Final: {"findings":[{"kind":')""", "cut off"),
        ("print(prompt)", "the prompt came back"),
        ("sys.stdout.buffer.write(bytes(range(256)))", "no JSON object"),
        ("while True: print('x' * 9999)", "more than the limit"),
        ("print('Not logged in. Please run /login'); sys.exit(1)", "once to log in"),
        ("print('Please sign in: ')", "once to log in"),
        ("pass", "printed no answer"),
        (f"print({answer()!r}); sys.exit(3)", "exit code 3"),
    ],
)
def test_a_program_that_fails_leaves_the_packet_waiting(root, run, program, waiting, pairs, code, message):
    before = tree(root), waiting()
    failed = run("audit", "run", "--yes", "--json", "--command", program(code))
    assert (failed.code, failed.json["failed"]) == (1, 1) and message in failed.err
    assert (tree(root), waiting()) == before and pairs() == []


def test_a_program_that_hangs_is_ended_with_its_children(scratch, run, program, waiting):
    code = f"if not os.fork(): open({str(scratch / 'pid')!r}, 'w').write(str(os.getpid()))\ntime.sleep(60)"
    failed = run("audit", "run", "--yes", "--timeout", "1", "--command", program(code))
    assert failed.code == 1 and "timed out after 1 seconds" in failed.err and len(waiting()) == 1
    children = [p for p in psutil.process_iter() if p.pid == int((scratch / "pid").read_text())]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in children)


def test_text_that_changes_during_the_reading_is_not_marked_as_read(root, run, program, pairs):
    changed = FILES["dinner.md"].replace("loves steak", "loves fish")
    code = f"open({str(root / 'dinner.md')!r}, 'w').write({changed!r}); print('So:', {answer(DIET, DRINK)!r})"
    done = run("audit", "run", "--yes", "--command", program(code))
    assert "no longer does" in done.err and len(pairs()) == 1
    status = run("audit", "status", "--json").json
    assert (status["read"], status["changed"], status["packets"]) == (2, 1, 1)


def test_a_fix_whose_old_words_have_grown_is_not_offered(write, take, pairs):
    write({"MEMORY.md": "- Port is 8080.\n- We listen on 81.\n"})
    sides = ("MEMORY.md", "Port is 8080."), ("MEMORY.md", "on 81")
    take(finding(*sides, fix=("MEMORY.md", "Port is 80", "Port is 81")))
    assert [pair["fix"] for pair in pairs()] == [None]


def test_a_pair_carries_the_subject_that_the_model_gave(ws, take):
    take(DIET | {"subject": "Pat's diet"})
    assert [pair.verdict.subject for pair in ws.audited.pairs()] == ["Pat's diet"]


def test_paths_narrow_an_audit_and_a_budget_ends_it(write, run, waiting):
    assert [packet["paths"] for packet in waiting("diet.md")] == [["diet.md"]]
    assert "typo.md is no memory file" in run("audit", "packets", "typo.md").err
    write({f"n{n}.md": f"Topic{n}. " * 100 for n in range(40)})
    assert 0 < sum(len(packet["prompt"]) for packet in waiting("--budget", "12000")) <= 12_000
    assert "over the budget" in run("audit", "packets", "--budget", "10").err


@pytest.mark.parametrize(
    ("preset", "flags"),
    [
        (
            "claude",
            ["-p", "--safe-mode", "--tools", "", "--disallowedTools", "mcp__*", "--no-session-persistence"],
        ),
        ("gemini", ["-e", "none", "--skip-trust", "--policy", "../deny-tools.toml"]),
        ("llm:fast", ["prompt", "--no-log", "--model=fast"]),
        ("ollama:qwen3:8b", ["run", "--nowordwrap", "qwen3:8b"]),
    ],
)
def test_a_preset_runs_with_its_flags_in_an_empty_folder(scratch, run, program, preset, flags):
    seen = f"import json; json.dump([sys.argv[1:], os.listdir()], open({str(scratch / 'seen')!r}, 'w'))"
    program(f"{seen}; print({answer()!r})", preset.partition(":")[0])
    assert run("audit", "run", "--yes", "--with", preset).code == 0
    assert json.loads((scratch / "seen").read_text()) == [flags, []]


def test_gemini_gets_the_sign_in_but_none_of_the_persons_own_files_hooks_or_servers(scratch, run, program):
    (own := scratch / "home/.gemini").mkdir(parents=True)
    (own / "settings.json").write_text('{"security": {"auth": 1}, /* mine */ "hooks": {}, "mcpServers": {}}')
    for name in ("GEMINI.md", "oauth_creds.json"):
        (own / name).write_text("{}")
    look = "os.chdir(os.environ['GEMINI_CLI_HOME'] + '/.gemini'); seen = sorted(os.listdir())"
    note = f"print(*seen, open('settings.json').read(), file=open({str(scratch / 'seen')!r}, 'w'))"
    program(f"{look}; {note}; print({answer()!r})", "gemini")
    assert run("audit", "run", "--yes", "--with", "gemini").code == 0
    assert (scratch / "seen").read_text() == 'oauth_creds.json settings.json {"security": {"auth": 1}}\n'


def test_a_missing_program_and_an_unknown_packet_are_named(run):
    missing, unknown = (
        run("audit", "run", "--yes", "--with", "claude"),
        run("audit", "answer", "x", "-", input=""),
    )
    assert (missing.code, unknown.code) == (1, 1)
    assert "claude was not found" in missing.err and "no packet has the id x" in unknown.err


def test_only_the_persons_own_config_can_name_the_program(scratch, write, run, program):
    setting = f"audit_command = {json.dumps(program(f'print({answer()!r})'))}\n"
    write({".memdesk.toml": setting})
    refused = run("audit", "run", "--yes")
    assert refused.code == 2 and "audit_command is ignored here" in refused.err
    (scratch / "home/.config/memdesk").mkdir(parents=True)
    (scratch / "home/.config/memdesk/config.toml").write_text(setting)
    assert run("audit", "run", "--yes").code == 0


def test_an_instruction_loaded_at_the_start_meets_every_note_and_can_lose(
    root, write, run, waiting, take, pairs
):
    write(
        {"memory/MEMORY.md": "- Always squash.\n", "CLAUDE.md": "# Rules\n\n- Keep each commit.\n- Test.\n"}
    )
    write({"web/CLAUDE.md": "- Use tabs.\n", **{f"memory/n{n}.md": f"Topic{n}. " * 100 for n in range(12)}})
    packets = [packet["paths"] for packet in waiting("--size", "8000")]
    assert all("CLAUDE.md" in paths for paths in packets) and not all("web/CLAUDE.md" in p for p in packets)
    take(finding(("memory/MEMORY.md", "Always squash."), ("CLAUDE.md", "Keep each commit.")))
    [pair] = (pair for pair in pairs() if pair["origin"] == "audit")
    run("conflicts", "resolve", pair["id"], "--keep", pair["a"], "--passage")
    assert (root / "CLAUDE.md").read_text() == "# Rules\n\n- Test.\n"


def test_a_packet_that_fails_in_a_repeated_audit_still_waits(run, take, waiting):
    take()
    again = "audit", "run", "--again", "--command", shlex.join([sys.executable, "-c", "exit(1)"])
    run(*again, input="n\n")
    assert waiting() == []
    assert run(*again, "--yes", "--json").json["failed"] == 1
    assert len(waiting()) == 1
