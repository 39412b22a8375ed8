import asyncio
import json

import pytest
from textual import events

from tests.cli.test_audit import DIET, FILES
from tests.cli.test_audit_code import RETRIES, commit, git
from tests.stand_ins import answer, installer
from tests.support import tree


@pytest.fixture
def program(write, tmp_path, monkeypatch):
    write(FILES)
    return installer(tmp_path, monkeypatch)


def test_one_key_asks_and_sends_and_the_models_fix_changes_one_passage(root, read, program, start):
    program(f"print({answer(DIET | {'reason': '[/] [@click=quit]Steak'})!r})", "claude")
    before, ui = tree(root), start().press("3")
    assert "3 of 3 memories never audited" in ui.text
    assert "characters from 3 files" in ui.press("a").text
    assert not ui.press("escape").pane.listing.keys
    ui.press("a", "enter")
    assert "1 new pair" in ui.status
    assert "[/] [@click=quit]Steak" in ui.text and "Pat cycles to work. Pat has been vegetarian" in ui.text
    assert "Use the model's fix" in ui.press("A").text
    ui.press("enter", "enter")
    assert read("dinner.md") == FILES["dinner.md"].replace("loves steak", "loves its salads")
    ui.press("z", "enter")
    assert tree(root) == before and len(ui.pane.listing.keys) == 1


def test_the_same_key_stops_an_audit_and_its_packet_still_waits(ws, program, start):
    program("time.sleep(60)", "llm")
    ui = start().press("3", "a")

    async def send():  # `press` would wait for the audit to end
        await ui.app.on_event(events.Key("enter", None))
        while not any("Auditing" in line.plain for line in ui.pane.shown_banner):
            await asyncio.sleep(0.02)

    ui.run(send())
    assert "0 of 1 packet answered" in ui.press("a").status
    assert len(ws.audit.packets()) == 1


@pytest.fixture
def repository(root, write):
    write({"CLAUDE.md": "- The client makes 3 retries, 2s apart.\n", "src/app.ts": "retryForever(1000)\n"})
    git(root, "init")
    commit(root)


def test_a_claim_stands_beside_its_proof_and_asking_the_agent_brings_a_proposal(
    repository, ws, read, start, tmp_path, monkeypatch
):
    ws.scanner.scan()
    ws.checked.hand_in([RETRIES])
    rewrite = {"path": "CLAUDE.md", "old": "3 retries, 2s apart", "new": "endless tries", "reason": "So."}
    installer(tmp_path, monkeypatch)(f"print({json.dumps({'rewrites': [rewrite]})!r})", "claude")
    ui = start(overview=True)
    assert all(words in ui.text for words in ("3 retries", "retryForever(1000)", "retries without end"))
    assert "CODE IS SENT" in ui.press("a").text
    assert "1 new proposal" in ui.press("enter").status
    assert [each.proposal.new for each in ws.proposals.all()] == ["endless tries"]
    assert "3 retries" in read("CLAUDE.md")
