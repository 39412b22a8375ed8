import json
import subprocess

import pytest

from tests.stand_ins import answer, claim, claims, finding, installer
from tests.support import tree

SECRET = "under the stairs"
FILES = {
    "CLAUDE.md": "# Rules\n\n- The client makes 3 retries, 2s apart.\n- The port is 80.\n"
    "- Cache with `swr`, in `src/cache.ts`.\n",
    "package.json": '{"name": "shop", "engines": {"node": "22"}}\n',
    "src/app.ts": "const port = 80\n\nclient.retryForever(1000)\nroute('/a')\nroute('/b')\n",
    "vendor/keys.ts": f"// {SECRET}\n",
    ".specstory/history/chat.md": f"{SECRET}\n",
    ".gitignore": ".env\n",
    ".memdesk.toml": 'exclude = ["vendor/"]\n',
}
RETRIES = claim(
    "3 retries, 2s apart",
    False,
    {"path": "src/app.ts", "quote": "retryForever(1000)"},
    fix=("3 retries, 2s apart", "retries without end"),
)
PORT = claim("The port is 80.", True, {"path": "src/app.ts", "quote": "port = 80"})


def git(folder, *words):
    name = "-c", "user.name=Pat", "-c", "user.email=pat@shop.test"
    subprocess.run(["git", "-C", folder, *name, *words], check=True, capture_output=True)


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-m", "Work")


@pytest.fixture(autouse=True)
def project(root, write):
    write(FILES | {".env": SECRET})
    (root / "src/link.ts").symlink_to("../.env")
    git(root, "init")
    git(root, "add", "-A")
    write({"src/draft.ts": SECRET, "../outside.txt": SECRET})


@pytest.fixture
def waiting(run):
    return lambda *flags: run("audit", "packets", "--code", "--json", *flags).json


@pytest.fixture
def reply(run, waiting):
    def give(*given, flags=(), **more):
        packet = waiting(*flags)[0]
        return run("audit", "answer", packet["id"], "-", "--json", input=claims(*given, **more)).json

    return give


@pytest.fixture
def found(run):
    return lambda code, *flags: [f for f in run("check", "--json", *flags).json if f["code"] == code]


def test_a_first_packet_has_the_memory_the_tree_the_manifests_and_what_was_not_found(waiting):
    [packet] = waiting()
    for words in ("3 retries", "src/ (1) app.ts", '"node": "22"', "src/cache.ts: no such tracked path"):
        assert words in packet["prompt"]
    assert packet["paths"] == ["CLAUDE.md", "package.json"] and "retryForever" not in packet["prompt"]


def test_a_false_claim_is_disproved_beside_its_proof_and_its_fix_can_be_undone(
    root, run, reply, found, waiting
):
    before = tree(root)
    assert reply(RETRIES, PORT) == {"accepted": 2, "new": 2, "dropped": []}
    [disproved] = found("disproved")
    assert (disproved["path"], disproved["line"]) == ("CLAUDE.md", 3) and tree(root) == before
    assert disproved["proof"] == {"path": "src/app.ts", "line": 3, "quote": "retryForever(1000)"}
    assert waiting() == [] and reply(RETRIES, flags=["--again"])["new"] == 0
    assert run("fix", "disproved").code == 0 and found("disproved") == []
    assert "makes retries without end.\n" in (root / "CLAUDE.md").read_text()
    run("undo")
    assert tree(root) == before and len(found("disproved")) == 1


def test_correcting_one_claim_of_a_passage_leaves_the_other_open(write, reply, found):
    reply(
        RETRIES | {"quote": "3 retries", "fix": {"old": "3", "new": "endless"}},
        RETRIES | {"quote": "2s apart"},
    )
    write({"CLAUDE.md": FILES["CLAUDE.md"].replace("3 retries", "endless retries")})
    assert len(found("disproved")) == 1


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        ({"path": "src/app.ts", "quote": "retry(5)"}, "does not stand in src/app.ts"),
        ({"path": "src/app.ts", "quote": "port = 8"}, "does not stand in src/app.ts"),
        ({"path": "CLAUDE.md", "quote": "The port is 80."}, "is memory"),
        ({"path": ".env", "quote": SECRET}, "ignored, untracked"),
        ({"absent": "retryForever"}, "stands in src/app.ts:3"),
        ({"absent": "src/app.ts"}, "git tracks"),
        ({"absent": "stairs"}, "stands in vendor/keys.ts"),
        ({"absent": "src/draft.ts"}, "ignored or untracked"),
        ({"absent": "retry", "in": "nowhere"}, "holds no tracked code"),
        ({"count": 3, "grep": "route("}, "there are 2"),
        (None, 'no "proof"'),
    ],
)
def test_a_claim_without_a_real_proof_is_dropped(reply, found, waiting, proof, reason):
    [dropped] = reply(RETRIES | {"proof": proof})["dropped"]
    assert reason in dropped["reason"] and found("disproved") == [] and len(waiting()) == 1


def test_requests_are_served_as_a_further_packet(reply, waiting):
    need = [{"grep": "retry"}, {"file": "src/app.ts", "lines": [4, 5]}, {"list": "src"}, {"grep": "2s apart"}]
    receipt = reply(need=need, notes="Retries are open.")
    [packet] = waiting()
    assert packet["id"] == receipt["next"] and "src/app.ts" in packet["paths"]
    for words in (
        'GREP "retry": 1 line in 1 file\nsrc/app.ts:3: client.retryForever(1000)',
        "lines 4-5 of 5\nroute('/a')\nroute('/b')\n",
        'GREP "2s apart": 0 lines',
        "1 entries\napp.ts",
        "Retries are open.",
        "3 retries",
    ):
        assert words in packet["prompt"]
    assert reply(RETRIES)["accepted"] == 1 and waiting() == []


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (".env", "ignored, untracked"),
        ("src/draft.ts", "ignored, untracked"),
        (".git/config", "ignored, untracked"),
        ("src/link.ts", "is a link"),
        ("vendor/keys.ts", "`exclude`"),
        (".specstory/history/chat.md", "is memory"),
        ("../outside.txt", "within the project"),
        ("{root}/../outside.txt", "within the project"),
    ],
)
def test_nothing_of_a_file_that_may_not_be_read_is_sent(root, reply, waiting, path, reason):
    path = path.format(root=root)
    need = [{"file": path}, {"grep": "stairs", "in": path}, {"list": path}, {"grep": "stairs"}]
    assert [reason in dropped["reason"] for dropped in reply(need=need)["dropped"]] == [True] * 3
    [packet] = waiting()
    assert SECRET not in packet["prompt"] and 'GREP "stairs": 0 lines' in packet["prompt"]


def test_a_tracked_folder_that_became_a_link_is_not_followed(root, write, reply, waiting):
    write({"../elsewhere/app.ts": SECRET})
    (root / "src").rename(root / "old")
    (root / "src").symlink_to("../elsewhere")
    assert "is a link" in reply(need=[{"file": "src/app.ts"}, {"grep": "stairs"}])["dropped"][0]["reason"]
    assert SECRET not in waiting()[0]["prompt"]


def test_code_is_masked_and_a_grep_cannot_confirm_a_guess(write, reply, waiting):
    write({"src/app.ts": 'const password = "Tr0ub4dor;3xyz"\n'})
    reply(need=[{"file": "src/app.ts"}, {"grep": "Tr0u"}])
    prompt = waiting()[0]["prompt"]
    assert "4dor" not in prompt and 'GREP "Tr0u": 0 lines' in prompt


def test_endless_requests_end_after_three_rounds_and_a_budget_ends_them_sooner(
    scratch, run, waiting, tmp_path, monkeypatch
):
    log, endless = scratch / "sizes", claims(need=[{"grep": f"word{n}"} for n in range(900)])
    program = installer(tmp_path, monkeypatch)(
        f"print(len(prompt), file=open({str(log)!r}, 'a')); print({endless!r})"
    )
    send = "audit", "run", "--code", "--json", "--command", program
    assert "CODE IS SENT" in run(*send, input="n\n").err and not log.exists()
    done = run(*send, "--yes")
    assert done.json["packets"] == 4 and "no more than 3 rounds" in done.err and waiting() == []
    log.unlink()
    assert run(*send, "--yes", "--again", "--budget", "20000").code == 0 and len(waiting()) == 1
    assert 10_000 < sum(map(int, log.read_text().split())) <= 20_000


@pytest.mark.parametrize(
    ("proof", "change", "gone"),
    [
        (PORT["proof"], {"src/app.ts": "const port = 8080\n"}, True),
        (PORT["proof"], {"src/app.ts": "// const port = 80\nconst port = 81\n"}, True),
        (PORT["proof"], {"src/app.ts": "// Ours.\r\nconst  port =\r\n  80\r\n"}, False),
        ({"absent": "listenOn"}, {"src/app.ts": "listenOn(81)\n"}, True),
        ({"absent": "listenOn"}, {"src/app.ts": "listenOnce()\n"}, False),
        ({"count": 2, "grep": "route("}, {"src/app.ts": "route('/a')\n"}, True),
    ],
)
def test_a_true_claim_is_in_doubt_once_its_proof_leaves_the_code(write, reply, found, proof, change, gone):
    assert reply(PORT | {"proof": proof})["accepted"] == 1 and found("proof-gone") == []
    write(change)
    assert [each["line"] for each in found("proof-gone")] == [4] * gone


def test_a_proof_follows_its_file(root, reply, found):
    reply(RETRIES, PORT)
    git(root, "mv", "src/app.ts", "src/main.ts")
    assert found("proof-gone") == [] and found("disproved")[0]["proof"]["path"] == "src/main.ts"


def test_a_lost_proof_is_read_again_once_and_a_new_verdict_replaces_it(write, reply, found, waiting):
    reply(PORT)
    write({"src/app.ts": "const port = 8080\n"})
    assert found("proof-gone")[0]["proof"]["quote"] == "const port = 8080"
    assert "which is gone" in waiting()[0]["prompt"]
    reply(claim("port is 80", False, {"path": "src/app.ts", "quote": "port = 8080"}))
    assert (len(found("disproved")), found("proof-gone"), waiting()) == (1, [], [])


def test_a_fresh_clone_learns_which_memory_a_commit_has_put_in_doubt(scratch, root, run, reply, monkeypatch):
    (root / "src/draft.ts").unlink()
    assert run("share").code == 0
    reply(PORT, PORT | {"quote": "`swr`", "proof": {"absent": "redis"}})
    commit(root)
    (root / "src/app.ts").write_text("const port = 81\n")
    commit(root)
    git(scratch, "clone", root, "clone")
    monkeypatch.setenv("MEMDESK_HOME", str(scratch / "other-store"))
    check = "--root", str(scratch / "clone"), "check", "--json", "--since"
    assert [(f["code"], f["line"]) for f in run(*check, "HEAD~1").json] == [("proof-gone", 4)]
    assert run(*check, "HEAD").json == []


def test_a_true_claim_clears_stale_while_its_proof_stands(write, reply, found):
    old = "[written_at: 2020-01-01]"
    write({"memory/MEMORY.md": f"- The port is 80. {old}\n- Be kind. {old}\n"})
    assert len(found("stale")) == 2
    reply(PORT | {"path": "memory/MEMORY.md"})
    assert [each["line"] for each in found("stale")] == [2]
    write({"src/app.ts": "const port = 81\n"})
    assert len(found("stale")) == 2


def test_what_loads_goes_first_and_then_the_files_of_open_subjects(write, run, waiting):
    notes = {f"memory/{name}.md": f"The {name} service sleeps. " * 40 for name in ("a", "b", "z")}
    write(
        notes
        | {"memory/MEMORY.md": "- [A](a.md)\n", "memory/z.md": "The port is 81. " + notes["memory/z.md"]}
    )
    [packet] = run("audit", "packets", "--json").json
    pair = finding(("CLAUDE.md", "The port is 80."), ("memory/z.md", "The port is 81."))
    run("audit", "answer", packet["id"], "-", input=answer(pair))
    sent = "".join(packet["prompt"] for packet in waiting("--size", "14000"))
    starts = [sent.index(f'FILE "{path}"') for path in ("CLAUDE.md", "memory/z.md", "memory/a.md")]
    assert starts == sorted(starts) and "These disagree" in sent


def test_an_agent_with_its_own_tools_gets_the_same_checks(ws, found):
    ws.scanner.scan()
    receipt = ws.checked.hand_in([RETRIES, PORT | {"proof": {"absent": "port"}}, PORT | {"path": "../x.md"}])
    assert (receipt.accepted, len(receipt.dropped), len(found("disproved"))) == (1, 2, 1)


def test_a_folder_outside_git_has_no_code_to_read(root, run):
    (root / ".git").rename(root / "was-git")
    assert "in no git repository" in run("audit", "packets", "--code").err


def test_the_answer_to_a_question_about_findings_waits_as_proposals(root, ws, run, reply):
    reply(RETRIES)
    ws.scanner.scan()
    [packet] = ws.audit.hand_out(ws.asking.packets_about(ws.health.all("disproved")))
    assert "is false" in packet.prompt and "route('/a')" in packet.prompt
    rewrite = {"path": "CLAUDE.md", "old": "3 retries", "new": "many retries", "evidence": "src/app.ts:3"}
    before, given = tree(root), {"rewrites": [rewrite, rewrite | {"path": "package.json"}]}
    assert ws.audit.answer(packet.id, json.dumps(given))[:2] == (1, 1) and tree(root) == before
    [proposal] = run("proposals", "list", "--json").json
    assert (proposal["new"], proposal["evidence"]) == ("many retries", "src/app.ts:3")


def test_an_item_of_the_inbox_narrows_a_run(run, reply, tmp_path, monkeypatch):
    reply(RETRIES)
    [item] = (item for item in run("inbox", "--json").json if item["findings"][0]["code"] == "disproved")
    program = installer(tmp_path, monkeypatch)(f"print({claims(RETRIES)!r})")
    done = run("audit", "run", "--item", item["id"], "--yes", "--command", program)
    assert "1 new proposal" in done.out and "CODE IS SENT" in done.err
    assert [proposal["new"] for proposal in run("proposals", "list", "--json").json] == [
        "retries without end"
    ]


def test_a_true_claim_clears_the_hint_that_its_code_has_changed(root, write, reply, found):
    write(
        {"memory/MEMORY.md": "- The port is 80. It is set in `src/app.ts`.\n- Routes are in `src/more.ts`.\n"}
    )
    for start in (0, 1000):
        code = "".join(f"step({n})\n" for n in range(start, start + 300))
        write({"src/app.ts": FILES["src/app.ts"] + code, "src/more.ts": code})
        commit(root)
    assert len(found("code-changed")) == 2
    reply(PORT | {"path": "memory/MEMORY.md"})
    assert [each["line"] for each in found("code-changed")] == [2]


def test_forget_takes_a_memorys_claims_out_of_the_store_and_the_shared_folder(
    scratch, root, write, run, reply
):
    write({"memory/MEMORY.md": "- The port is 80. We chose it for the old proxy.\n- Be kind.\n"})
    run("share")
    reply(PORT | {"path": "memory/MEMORY.md", "reason": "A retelling with zucchini."})
    assert any(b"zucchini" in data for data in tree(scratch / "store").values())
    assert any(b"The port is 80" in data for data in tree(root / ".memdesk").values())
    [memory] = (m for m in run("list", "--json").json if (m["path"], m["line"]) == ("memory/MEMORY.md", 1))
    assert run("forget", memory["id"], "--yes").code == 0
    left = [data for folder in (root, scratch / "store") for data in tree(folder).values()]
    assert not any(b"zucchini" in data for data in left)
    assert not any(b"The port is 80" in data for data in tree(root / ".memdesk").values())


def test_what_is_kept_as_history_is_not_sent(write, waiting):
    write({"CLAUDE.md": FILES["CLAUDE.md"] + "\n# Then\n\n> Kept as history: it is over.\n\nWe used Perl.\n"})
    assert "Perl" not in waiting()[0]["prompt"]


def test_a_verdict_holds_for_a_copy_of_its_passage_about_the_same_folder(write, reply, found):
    write(dict.fromkeys(("GEMINI.md", "web/CLAUDE.md"), FILES["CLAUDE.md"]))
    reply(RETRIES)
    assert sorted(each["path"] for each in found("disproved")) == ["CLAUDE.md", "GEMINI.md"]


@pytest.mark.parametrize(
    ("fix", "left"),
    [
        (["remove-passage"], "- The port is 80.\n"),
        (["edit-passage", "--to", "It never gives up."], "- It never gives up.\n- The port is 80.\n"),
        (["keep-as-history"], "Kept as history"),
    ],
)
def test_a_wrapped_false_claim_takes_the_other_fixes_too(root, write, run, reply, found, fix, left):
    write({"CLAUDE.md": "- The client makes  3 retries,\r\n  2s apart.\r\n- The port is 80.\r\n"})
    reply(RETRIES)
    assert run("fix", "disproved", "--with", *fix).code == 0 and found("disproved") == []
    assert left in (root / "CLAUDE.md").read_text()
