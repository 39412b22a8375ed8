import random

import pytest

from memdesk.core.errors import Refused
from memdesk.store.workspace import Workspace
from tests.benchmarks.conflicts import opened
from tests.support import apply

OLD, NEW = "The mailer listens on port 2525.", "The mailer listens on port 1025."


@pytest.fixture
def remember(write, ws):
    def write_entries(*texts, update=True):
        write({"MEMORY.md": "".join("- " + text.replace("\n", "\n  ") + "\n" for text in texts)})
        ws.scanner.scan()
        if update:
            ws.jobs.update(ws.conflicts.job)
        return sorted(ws.memories.all(), key=lambda memory: memory.start)

    return write_entries


def test_pairs_kept_up_to_date_equal_pairs_found_afresh(remember, root, ws):
    chance = random.Random(1)
    forms = (
        "The {} listens on port 8{}.",
        "Use Node 2{1} for the {0}.",
        "Never cache the {}.",
        "Cache the {}.",
    )
    pool = [
        form.format(thing, n) for form in forms for thing in ("mailer", "ledger", "feed") for n in range(3)
    ]
    for _ in range(5):
        remember(*chance.choices(pool, k=25))
        with opened(root) as fresh:
            found = [[(p.id, p.sides, p.reason, p.score) for p in w.conflicts.all()] for w in (ws, fresh)]
            assert found[0] == found[1] != []


def test_a_plain_sentence_added_later_meets_an_earlier_denial(remember, ws):
    remember("Never vendor gems.")
    remember("Never vendor gems.", "We vendor gems.")
    assert ws.conflicts.count() == 1


@pytest.mark.parametrize("stop_at", [0, 1])
def test_a_cancelled_update_is_resumed(remember, ws, stop_at):
    remember(OLD, NEW, update=False)
    calls = iter(range(9))

    def cancel(done, total):
        if next(calls) == stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ws.jobs.update(ws.conflicts.job, cancel)
    assert ws.conflicts.count() == 1


def test_identical_memories_make_one_pair_each_and_one_conflict_in_all(remember, ws):
    remember(*[OLD] * 300, NEW)
    kinds = [pair.kind for pair in ws.conflicts.all()]
    assert kinds == ["conflict", *["duplicate"] * 299]


def test_rows_of_one_pattern_are_quiet_but_one_memory_against_many_is_not(remember, ws):
    remember(*(f"The mailer listens on port {2000 + n}." for n in range(15)))
    assert ws.conflicts.count() == 0
    remember(*(f"Install with npm. Team {n} said so." for n in range(12)), "Install with pnpm.")
    assert len(ws.conflicts.keys("pnpm")) == 12


def test_a_clash_inside_one_memory_is_none_with_its_near_copy(remember, ws):
    remember(f"{OLD} {NEW}", f"{OLD} {NEW} Really.")
    assert [pair.kind for pair in ws.conflicts.all()] == ["duplicate"]


def test_memories_linked_by_supersession_are_left_out(write, ws):
    write({"MEMORY.md": "- [A](a.md)\n- [B](b.md)\n", "a.md": OLD})
    for header, count in (("type: project", 1), ('supersedes: "[[a]]"', 0)):
        write({"b.md": f"---\n{header}\n---\n{NEW}\n"})
        ws.scanner.scan()
        assert ws.conflicts.count() == count


def test_new_choices_in_the_settings_are_applied_to_what_is_indexed(remember, write, root, ws):
    remember("frobnik renders our invoices", "invoices are rendered with zapmill")
    assert ws.conflicts.keys("conflict") == []
    write({".memdesk.toml": 'choices = [["frobnik", "zapmill"]]\n'})
    again = Workspace(root)
    assert len(again.conflicts.keys("conflict")) == 1
    again.close()


def test_a_new_text_is_checked_without_an_update_and_is_not_kept(remember, ws):
    old, _ = remember(OLD, "Backups run nightly.", update=False)
    assert ws.claims.warnings(NEW) == [
        f"may conflict with {old.id} ({old.place}): different port: 1025 against 2525"
    ]
    assert ws.claims.against('" OR * NEAR( mailer') == ws.claims.against("") == []
    assert ws.conflicts.count() == 0


def test_related_memories_share_a_subject_closest_first(remember, ws):
    first, far, near, _ = remember(
        "Invoices are numbered per tenant.",
        "Each tenant has a logo.",
        "A tenant can void invoices.",
        "Be brief.",
    )
    assert ws.conflicts.related(first) == [near, far]


def test_a_flag_follows_an_edited_entry_and_shows_on_both_sides(remember, ws):
    a, b = remember("The user is vegetarian.", "Book the steakhouse.")
    apply(ws, ws.conflicts.plan_mark(a.id, b.id, "steak", "agent"))
    apply(ws, ws.editing.plan_edit(b.id, "Book the grill."))
    [pair] = ws.conflicts.open_for(a.id)
    assert (pair.b.text, pair.reason) == ("Book the grill.", "flagged by an agent: steak")
    assert ws.conflicts.open_for(pair.b.id) == [pair]


def test_an_agent_cannot_overrule_the_person(remember, ws):
    a, b = remember(OLD, NEW)
    apply(ws, ws.conflicts.plan_mark(a, b, "mine"))
    assert ws.conflicts.plan_mark(b, a, "theirs", "agent").empty
    apply(ws, ws.conflicts.plan_dismiss(*ws.conflicts.keys()))
    with pytest.raises(Refused, match="keep both"):
        ws.conflicts.plan_mark(a, b, "again", "agent")


def test_a_first_look_at_undated_sides_decides_nothing(remember, ws):
    remember(OLD, NEW)
    [pair] = ws.conflicts.all()
    assert [side.known.source for side in pair.ordering] == ["mtime"] * 2 and pair.suggestion.keep is None
