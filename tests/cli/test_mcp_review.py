"""An agent behind the SDK's client reviews memory, and a person decides in the workbench."""

import pytest

from memdesk.cli.mcp.memory_tools import SEARCH
from memdesk.cli.mcp.review_tools import AUDIT, AUDIT_ANSWER
from memdesk.core.timeline.wire import dumps
from tests.cli.mcp_client import ABSENT, serving
from tests.stand_ins import answer, finding
from tests.support import commit, git, tree
from tests.tui.driver import Driver

RULES = "# Rules\n\n- Prices are computed in `src/prices.py`.\n- Ask Sam before a release.\n"
INDEX = (
    "- Releases need nobody's approval.\n- The kiln listens on port 7000.\n- The kiln listens on port 8000.\n"
)


@pytest.fixture
def agent(tmp_path, write, root):
    write({"CLAUDE.md": RULES, "MEMORY.md": INDEX, "src/prices.py": "RATE = 1\nPORT = 8000\n"})
    git(root, "init")
    commit(root)
    git(root, "mv", "src/prices.py", "src/billing.py")
    commit(root, "2026-02-01T00:00:00Z")
    with serving(tmp_path) as served:
        yield served


def test_an_agent_reviews_proposes_and_audits_and_the_person_decides(agent, root):
    before = tree(root)
    (prompt,) = agent.portal.call(agent.client.list_prompts).prompts
    (message,) = agent.portal.call(agent.client.get_prompt, prompt.name).messages
    assert prompt.name == "review-memory"
    assert all(f"memory_{tool}" in message.content.text for tool in ("review", "propose", "audit_answer"))

    moved, *rivals = agent.call("memory_review", project=ABSENT)["memories"]
    assert (moved["path"], moved["why"][0]["code"]) == ("CLAUDE.md", "missing-path")
    assert [rival["why"][0]["code"] for rival in rivals] == ["conflict"] * 2
    change = {"path": "CLAUDE.md", "old": "src/prices.py", "new": "src/billing.py", "reason": "Renamed."}
    for wrong in ({"old": 5}, {"owner": "me"}, {"new": ABSENT}, {"path": "src/billing.py"}, {"project": "x"}):
        assert agent.refusal("memory_propose", **change | wrong)
    assert agent.call("memory_propose", **change, evidence="src/billing.py:1")["status"] == "proposed"
    old, new = sorted(rivals, key=lambda rival: rival["line"])
    agent.call("memory_propose", id=old["id"], action="archive")
    left = agent.call("memory_review", skip=[new["id"]])
    assert (left["memories"], left["remaining"]) == ([], 0)
    assert {finding["code"] for finding in left["waiting"]} == {"proposal"}

    (packet,) = agent.call("memory_audit")["packets"]
    made_up, real = (
        finding(("CLAUDE.md", q), ("MEMORY.md", "nobody's approval")) for q in ("Ask Pat", "Ask Sam")
    )
    assert agent.call("memory_audit_answer", packet=packet["id"], answer=answer(made_up))["still_waits"]
    assert (
        agent.call("memory_audit_answer", packet=packet["id"], answer={"findings": [real]})["accepted"] == 1
    )
    assert agent.call("memory_audit")["packets"] == []
    assert tree(root) == before

    ui = Driver.on(agent.ws)
    try:
        assert "Ask Sam" in ui.press("3").text
        assert "RATE = 1" in ui.press("2").text
        ui.press("a", "enter", "x", "enter")
        assert (root / "CLAUDE.md").read_text() == RULES.replace("prices.py", "billing.py")
        assert "rejected" in agent.refusal("memory_propose", id=old["id"], action="archive")
        assert len(ui.press("z", "enter", "z", "enter").pane.listing.keys) == 2
    finally:
        ui.close()
    assert tree(root) == before


def test_claims_without_a_packet_get_the_same_checks_and_mark_the_search(write, root, request):
    write({"CLAUDE.md": "- Uploads are retried three times.\n", "src/up.py": "RETRIES = 9\n"})
    commit(root)
    ws = request.getfixturevalue("ws")  # once there is a repository
    claim = {"path": "CLAUDE.md", "quote": "retried three times", "verdict": "false", "reason": "It is nine."}
    claims = [claim | {"proof": {"path": "src/up.py", "quote": f"RETRIES = {n}"}} for n in (7, 9)]
    receipt = AUDIT_ANSWER.call(ws, {"answer": {"claims": claims}})
    assert (receipt["accepted"], len(receipt["dropped"]), receipt["still_waits"]) == (1, 1, False)
    assert [hit["doubts"] for hit in SEARCH.call(ws, {"query": "uploads"})["memories"]] == [["disproved"]]


@pytest.mark.parametrize("words", ["Rye and spelt are milled here. ", "黑麦面包在这里烘烤。"])
def test_an_audit_of_a_large_store_ends_and_each_packet_fits_a_client(words, write, ws):
    notes = {
        f"memory/n{n}.md": f"---\nname: n{n}\n---\n" + f"Oven {n}. {words * 40}\n\n" * 8 for n in range(6)
    }
    write(notes | {"memory/MEMORY.md": "- Ovens are numbered.\n"})
    sizes = []
    while (result := AUDIT.call(ws, {}))["packets"] and len(sizes) < 50:
        sizes.append(len(dumps(result).encode()))
        AUDIT_ANSWER.call(ws, {"packet": result["packets"][0]["id"], "answer": answer()})
    assert 1 < len(sizes) < 50 and max(sizes) < 26_000
