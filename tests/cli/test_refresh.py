import pytest

from memdesk.core.errors import Stale
from tests.layers import CONTINUITY, fact, footer, layer, logs, text
from tests.support import apply, tree


@pytest.mark.parametrize(("name", "count"), [("simple-proxy", 21), ("mercury", 12), ("mercury-nodejs", 3)])
def test_real_layers_refresh_as_their_own_script_does(name, count, corpus, shared, run):
    root = corpus(f"continuity/{name}")
    before = tree(root)
    assert len(run("refresh", "--json").json["changes"]) == count
    assert (root / CONTINUITY).read_bytes() == (shared / "expected" / name / "continuity.md").read_bytes()
    assert run("refresh", "--check").out == "nothing to refresh\n"
    assert run("undo").code == 0
    assert tree(root) == before


@pytest.mark.parametrize(
    ("created", "named", "tier", "reason"),
    [
        ("2026-01-09", [11], "working", "age 3 ≤ 3 and used once"),
        ("2026-01-08", [11], "active", "idle 0 ≤ 8"),
        ("2026-01-09", [10, 11], "active", "idle 0 ≤ 8"),
        ("unknown", [11], "active", "idle 0 ≤ 8"),
        ("2026-01-01", [3], "active", "idle 8 ≤ 8"),
        ("2026-01-01", [2], "archive-candidate", "idle 9 > 8"),
    ],
)
def test_the_first_rule_that_fits_gives_the_tier_and_its_reason(created, named, tier, reason, write, run):
    write(layer(fact("a-b", tier="archived", created=created)) | logs(12, dict.fromkeys(named, "a-b")))
    (change,) = run("refresh", "--dry-run", "--json").json["changes"]
    assert change["before"] == {"last_used": "2026-01-01", "uses": 1, "tier": "archived"}
    assert change["after"] == {"last_used": f"2026-01-{named[-1] + 1:02}", "uses": len(named), "tier": tier}
    assert change["reason"] == reason


def test_core_superseded_and_unnamed_facts_stay_and_an_open_thread_keeps_its_tier(write, run, root):
    kept = fact("is-core", tier="core") + fact("is-old", more=" | superseded-by: is-core") + fact("un-named")
    write(layer(kept, fact("is-open", "[ ] Do it.")) | logs(15, {2: "is-core, is-old, is-open"}))
    run("refresh")
    assert text(root).endswith(kept + fact("is-open", "[ ] Do it.", last_used="2026-01-03"))


def test_only_the_footers_of_a_crlf_file_with_a_bom_change(write, run, root):
    before = "\ufeff" + layer(fact("release-4.6.1-patch"), f"\nLike `{footer('a-b')}`")[CONTINUITY].replace(
        "\n", "\r\n"
    )
    write({CONTINUITY: before} | logs(12, {0: "release-4.6.1-patch, a-b"}))
    run("refresh")
    assert text(root) == before.replace("tier: active", "tier: archive-candidate", 1)


def test_no_field_is_added_and_a_timestamp_of_the_right_day_stays(write, run, root):
    write(
        layer("- A\n  <!-- id: a-b | last_used: 2026-01-01T09:00:00Z | uses: 7 -->\n") | logs(12, {0: "a-b"})
    )
    run("refresh")
    assert text(root).endswith("<!-- id: a-b | last_used: 2026-01-01T09:00:00Z | uses: 1 -->\n")


def test_the_policy_and_thread_files_count(write, run, root):
    thread = "memory/open-threads/thread-a-b.md"
    policy = {"memory/decay-policy.md": "- active_window: 2  # short\n"}
    write(layer() | {thread: fact("a-b", "[x] Done.")} | policy | logs(6, {0: "a-b"}))
    assert "idle 5 > 2" in run("refresh").out
    assert "archive-candidate" in text(root, thread)


def test_looking_changes_nothing_and_builds_no_index(write, run, root, ws):
    write(layer(fact("a-b")) | logs(12, {0: "a-b"}))
    before = tree(root)
    preview = run("refresh", "--dry-run")
    assert preview.out.startswith("--- ") and "idle 11 > 8" in preview.err
    assert run("refresh", "--check").code == 1
    assert tree(root) == before and not ws.places.indexes()


def test_a_selection_refreshes_only_itself(write, run, ws):
    write(layer(fact("a-b"), fact("c-d"), fact("e-f")) | logs(12, {0: "a-b, c-d, e-f"}))
    assert [change["id"] for change in run("refresh", "c-d", "--json").json["changes"]] == ["c-d"]
    assert run("refresh", "no-such").code == 1
    ws.scanner.scan()
    assert [row.id for row in ws.decay.rows(ws.decay.keys())] == ["a-b", "e-f"]
    apply(ws, ws.decay.plan_refresh(ws.decay.keys("e-f")))
    (left,) = ws.decay.rows(ws.decay.keys())
    assert (ws.decay.count(), ws.decay.fact(left).id) == (1, "a-b")


def test_a_log_that_arrives_after_the_preview_refuses_the_plan(write, ws):
    write(layer(fact("a-b")) | logs(12, {0: "a-b"}))
    plan = ws.decay.plan_refresh()
    write(logs(13, {0: "a-b", 12: "a-b"}))
    with pytest.raises(Stale):
        ws.writer.apply(plan)


def test_a_file_with_merge_markers_is_not_written_to(write, run, root):
    write(layer(fact("a-b"), "<<<<<<< HEAD\n") | logs(12, {0: "a-b"}))
    before = tree(root)
    assert "merge markers" in run("refresh").err and tree(root) == before


def test_an_unreadable_log_is_named_and_stops_nothing(write, run):
    write(layer(fact("a-b")) | logs(12, {0: "a-b"}) | {"memory/sessions/2026-02-01-000000.md": b"\xff"})
    result = run("refresh")
    assert "idle 12 > 8" in result.out and "2026-02-01-000000.md:1" in result.err


def test_use_across_sessions_falls_into_buckets(write, ws):
    write(layer(fact("a-b")) | logs(12, {0: "a-b", 1: "a-b", 7: "a-b"}))
    ws.scanner.scan()
    chart = ws.decay.use(ws.memories.get("a-b"))
    assert (chart.buckets(4), chart.idle, chart.last_day) == ([2, 0, 1, 0], 4, "2026-01-12")


@pytest.mark.parametrize("line", ["- active window: 2", "| active_window | 2 |", "Active-Window = 2"])
def test_a_misspelt_policy_line_is_reported(write, run, line):
    write(layer(fact("a-a")) | {"memory/decay-policy.md": f"{line}\n"})
    assert "write this as `- active_window: 2`; until then, 8 is used" in run("check").out


def test_an_unreadable_thread_holds_up_no_refresh_whatever_its_name(run, write):
    write(layer(fact("a-b", uses=7)) | logs(1, {0: "a-b"}))
    write({"memory/open-threads/thread-split-continuity.md": b"\xff"})
    assert [change["id"] for change in run("refresh", "--json").json["changes"]] == ["a-b"]


def test_no_count_goes_down_while_a_log_cannot_be_read(write, run, root):
    write(layer(fact("a-b")) | logs(2, {0: "a-b", 1: "a-b"}))
    run("refresh")
    log = max((root / "memory/sessions").iterdir())
    log.write_bytes(log.read_bytes() + b"caf\xe9")
    assert run("refresh", "--dry-run", "--json").json["changes"] == []
    assert "stale-footer" not in run("check", "--json").out
