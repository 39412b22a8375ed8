from datetime import timedelta

import pytest

from memdesk.core.plan import Mark
from tests.layers import ARCHIVE, CONTINUITY, fact, found, layer, logs, text
from tests.support import NOW, apply, tree


def items(first, last):
    return "".join(f"- Item {n}\n" for n in range(first, last + 1))


def test_an_orphan_gains_its_index_line(write, run, root):
    write(
        {
            "MEMORY.md": "- [A](a.md) — hook\n",
            "a.md": "A\n",
            "b.md": "---\nname: B\ndescription: Bees\n---\nB\n",
        }
    )
    assert found(run, "orphan") == ["b.md"]
    run("fix", "orphan")
    assert text(root, "MEMORY.md") == "- [A](a.md) — hook\n- [B](b.md) — Bees\n"
    assert run("fix", "orphan").out == "nothing to fix\n"


def test_dead_index_links_are_retargeted_or_removed_in_one_plan(write, run, root):
    index = "- [D](deploy.md) — mine\r\n- [G](gone.md)\r\n- Read [the guide](lost.md) first\r\n"
    write({"MEMORY.md": index, "project_deploy.md": "D\n"})
    assert run("fix", "dangling").out == "Retarget 1 dead link, remove 2 dead links\n"
    assert text(root, "MEMORY.md") == "- [D](project_deploy.md) — mine\r\n- Read the guide first\r\n"
    run("undo")
    assert text(root, "MEMORY.md") == index


def test_a_link_is_retargeted_only_to_something_that_exists(write, run, root):
    write(
        {
            "MEMORY.md": "- [A](a.md)\n- [B](b.md)\n",
            "a.md": "[[zzz|it]] `[[zzz]]`\n[[yyy|why]]\n",
            "b.md": "B\n",
        }
    )
    first, second = found(run, "dangling", "key")
    assert "names nothing" in run("fix", first, "--with", "retarget", "--to", "nope").err
    run("fix", first, "--with", "retarget", "--to", "b")
    run("fix", second)
    assert text(root, "a.md") == "[[b|it]] `[[zzz]]`\nwhy\n"


def test_a_dead_supersession_link_is_retargeted(write, run, root):
    write(layer(fact("a-a", more=" | supersedes: z-z"), fact("b-b")))
    run("fix", "dangling", "--to", "b-b", "--with", "retarget")
    assert "supersedes: b-b -->" in text(root)


def test_a_line_moves_above_the_limit_and_older_lines_make_room(write, run, root):
    write({"MEMORY.md": "# M\n" + items(1, 199) + "- [A](a.md)\n", "a.md": "A\n"})
    assert found(run, "not-loaded") == ["a.md"]
    assert "to make room" in run("fix", "not-loaded").err
    assert text(root, "MEMORY.md").startswith("# M\n- [A](a.md)\n") and run("check", "--strict").code == 0


def test_an_entry_takes_its_heading_along_above_the_limit(write, run, root):
    write({"MEMORY.md": "# M\n\n## Old\n" + items(1, 197) + "## Windows\n- Use pnpm\n- Other\n"})
    run("fix", "MEMORY.md:202")
    assert text(root, "MEMORY.md").startswith("# M\n\n## Windows\n\n- Use pnpm\n\n## Old\n")


def test_entries_move_into_a_note_to_make_room(write, run, root):
    write({"MEMORY.md": "# M\n\n" + items(1, 200)})
    ids = [memory["id"] for memory in run("list", "--json").json if memory["line"] <= 5]
    assert run("fix", *ids, "--with", "move-to-note", "--to", "Build: tips").code == 0
    line = "- [Build: tips](project_build_tips.md) — Item 1; Item 2; Item 3\n"
    assert text(root, "MEMORY.md") == "# M\n\n" + line + items(4, 200)
    assert text(root, "project_build_tips.md").endswith("---\n\n" + items(1, 3))
    assert run("check", "--strict").code == 0


def test_index_lines_moved_into_a_note_still_lead_to_their_notes(write, run):
    write({"MEMORY.md": items(1, 200) + "- [A](a.md)\n- [B](b.md)\n", "a.md": "A\n", "b.md": "B\n"})
    assert "to make room" in run("fix", "not-loaded", "--with", "move-to-note").err
    assert (len(found(run, "not-loaded")), found(run, "orphan")) == (0, [])


def test_a_mixed_selection_is_one_plan_and_one_undo(write, run, root):
    facts = fact("a-a"), fact("b-b", "[ ] Ask.")
    write(layer(*facts) | {ARCHIVE: fact("c-c")} | logs(42, {0: "a-a, b-b", 41: "c-c"}))
    before = tree(root)
    assert (
        run("fix", "overdue", "stale-metadata", "over-archived", "thread-stale", "review-overdue").code == 0
    )
    assert (
        "tier: archive-candidate" in text(root, ARCHIVE)
        and "- [x] Ask." in text(root)
        and "c-c" in text(root)
    )
    run("undo")
    assert tree(root) == before


def test_a_fix_that_a_finding_lacks_is_refused(write, run, root):
    write(layer(fact("a-a")) | logs(22, {0: "a-a"}) | {"memory/sessions/2025-01-01.md": ""})
    before = tree(root)
    assert "no ready fix" in run("fix", "date-only-session").err
    assert "choose from archive, pin" in run("fix", "overdue", "--with", "close").err
    assert run("fix", "no-such").code == 1 and tree(root) == before


@pytest.mark.parametrize("code", ["both", "duplicate-id"])
def test_only_an_identical_copy_can_be_dropped(code, write, run, root):
    def files(words):
        copy = fact("a-a", words)
        return (
            layer(fact("a-a", "Same")) | {ARCHIVE: copy}
            if code == "both"
            else layer(fact("a-a", "Same"), copy)
        )

    write(files("Other"))
    assert run("fix", code).code == 1
    write(files("Same"))
    assert run("fix", code).code == 0
    assert [(memory["id"], memory["path"]) for memory in run("list", "--json").json] == [("a-a", CONTINUITY)]


def test_a_dismissed_finding_returns_when_the_text_changes_but_not_the_footer(write, run, root):
    write(layer(fact("a-a")) | logs(22, {0: "a-a"}))
    before = tree(root)
    run("fix", "overdue", "--with", "dismiss")
    assert tree(root) == before
    run("refresh")
    assert found(run, "overdue") == []
    assert [finding["id"] for finding in run("check", "--hidden", "--json").json] == ["a-a"]
    write(layer(fact("a-a", "New words.")))
    assert found(run, "overdue") == ["a-a"]


@pytest.mark.parametrize("words", [("undo",), ("fix", "orphan", "--with", "unhide")])
def test_a_dismissal_can_be_taken_back(words, write, run):
    write({"MEMORY.md": "", "a.md": "A\n"})
    run("fix", "orphan", "--with", "dismiss")
    assert run("check", "--strict").code == 0
    run(*words)
    assert found(run, "orphan") == ["a.md"]


@pytest.mark.parametrize(("fix", "days"), [("snooze", 14), ("confirm", 90)])
def test_snoozing_and_confirming_last_for_their_days(fix, days, write, ws):
    write(layer(fact("a-a")))
    ws.scanner.scan()
    apply(ws, ws.fixes.plan_fix(ws.health.keys(code="stale"), fix))
    for later, count in ((days - 1, 0), (days, 1)):
        ws.project.now = lambda later=later: NOW + timedelta(days=later)
        assert ws.health.counts().get("stale", 0) == len(ws.health.keys("stale")) == count


def test_a_snooze_outlasts_new_sessions(write, run):
    write(layer() | logs(10))
    run("fix", "review-overdue", "--with", "snooze")
    write(logs(11))
    assert found(run, "review-overdue") == []


def test_a_confirmed_thread_returns_after_another_window(write, run):
    write(
        layer(fact("a-a", "[ ] Ask."))
        | {"memory/decay-policy.md": "- thread_stale_window: 2"}
        | logs(4, {0: "a-a"})
    )
    run("fix", "thread-stale", "--with", "confirm")
    for count, expected in ((6, []), (7, ["a-a"])):
        write(logs(count, {0: "a-a"}))
        assert found(run, "thread-stale") == expected


def test_confirming_the_last_invariant_stamps_the_file(write, run, root):
    write(layer(fact("a-a", tier="core"), fact("b-b", tier="core")) | logs(40))
    run("fix", "invariants-due", "a-a")
    assert found(run, "invariants-due") == ["b-b"] and "last_invariant_check" not in text(root)
    run("fix", "invariants-due", "b-b")
    assert "- **last_invariant_check:** 2026-09-01 | through 2026-02-09-120000\n" in text(root)


def test_what_links_to_a_memory_is_known(write, ws):
    notes = {"n/MEMORY.md": "- [A](a.md)\n", "n/a.md": "A\n", "n/b.md": "B\nSee [[a]].\n"}
    write(layer(fact("a-a"), fact("b-b", "As in `a-a`."), fact("c-c", more=" | supersedes: a-a")) | notes)
    ws.scanner.scan()

    def links(name):
        return [(link.id or link.path, link.how) for link in ws.health.links_to(ws.memories.get(name))]

    assert links("a-a") == [("b-b", "names it"), ("c-c", "supersedes it")]
    assert links("n/a.md") == [("n/MEMORY.md", "lists it"), ("n/b.md", "links to it")]


def test_a_nul_that_a_header_spells_out_is_not_written_into_the_index(run, write, root):
    write({"MEMORY.md": "- An entry.\n", "a.md": '---\ndescription: "one\\0two"\n---\nText\n'})
    before = tree(root)
    outcome = run("fix", "orphan")
    assert (outcome.code, "NUL" in outcome.err, tree(root)) == (1, True, before)


def test_plain_items_of_an_index_are_untouched_by_fixes_to_its_lines(write, run, root):
    plain = "# Memory\n\n- One\n- Two\n- Three\n"
    write(
        {"MEMORY.md": f"{plain}- [D](deploy.md)\n- [G](gone.md)\n", "project_deploy.md": "D\n", "b.md": "B\n"}
    )
    for code in ("dangling", "orphan"):
        assert run("fix", code).code == 0
        assert text(root, "MEMORY.md").startswith(plain)
    assert found(run, "dangling") == found(run, "orphan") == []
    assert sum(memory["format"] == "entry" for memory in run("list", "--json").json) == 3


def test_a_file_name_with_a_newline_is_named_and_holds_up_no_other_orphan(write, run, root):
    write({"MEMORY.md": "", "a\nb.md": "A\n", "c.md": "C\n"})
    assert "a␊b.md:1: warning [orphan]" in run("check").out
    assert "rename it" in run("fix", "orphan").err
    assert text(root, "MEMORY.md") == "- [c](c.md) — C\n"


def test_a_dismissal_that_holds_a_digest_of_the_message_still_hides_its_finding(write, ws):
    write({"MEMORY.md": "- [G](gone.md)\n"})
    ws.scanner.scan()
    (key,), draft = ws.health.keys(code="dangling"), ws.draft()
    draft.marks.append(Mark("MEMORY.md", "finding", key, '["dismiss", "0a1b2c3d4e5f", null, null]'))
    apply(ws, draft.plan("Dismiss"))
    assert list(ws.health.hidden()) == [key]


def test_a_review_tells_only_of_what_was_done_since_the_last(write, run):
    write(layer(fact("a-a"), fact("b-b")) | logs(1))
    run("pin", "a-a")
    assert "last review: Pin a-a\n" in run("review").out
    run("pin", "b-b")
    assert "last review: Pin b-b\n" in run("review").out
