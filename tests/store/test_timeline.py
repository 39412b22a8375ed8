from dataclasses import replace
from datetime import timedelta

import pytest

from memdesk.core.adoption import Unanswered
from memdesk.core.errors import Refused
from memdesk.core.timeline.form import Form, form_of
from memdesk.core.timeline.model import Conflict, EntryStatus, Source
from memdesk.store.workspace import Workspace
from tests.support import NOW, apply, commit, tree

LAYER = {
    "memory/continuity.md": "# Continuity\n\n## Key Decisions\n\n- Invoices are numbered per tenant.\n"
    "  <!-- id: invoice-numbers | created: 2026-02-01 | last_used: 2026-02-01"
    " | uses: 1 | tier: working -->\n",
    "memory/sessions/2026-03-05-101500.md": "## Decisions\n\n- Export as Parquet.\n\n## Notes\n\n- Rain.\n",
}


def record(title, status="Accepted", date="Date: 2026-01-05\n"):
    decision = f"## Decision\n\nWe will {title}.\n"
    return f"# {title}\n\n{date}\n## Status\n\n{status}\n\n## Context\n\nWhy.\n\n" + decision


def add(ws, id, occurred="2026-03-02", **fields):
    form = Form(id, f"Title of {id}", f"Summary of {id}.", occurred)
    apply(ws, ws.timeline.plan_save(replace(form, **fields)))
    return ws.timeline.head(id)


def edit(ws, id, **fields):
    head = ws.timeline.head(id)
    apply(ws, ws.timeline.plan_save(replace(form_of(head.entry), **fields), head))


def shown(ws, wanted=""):
    return [(row.title, row.status) for row in ws.timeline.rows(ws.timeline.keys(wanted))]


def history(ws, id):
    return [(version.entry.title, version.entry.status) for version in ws.timeline.versions(id)]


def uncovered(ws):
    return [source.id for source in ws.decisions.uncovered()]


@pytest.fixture
def files(ws, write):
    def put(texts):
        write(texts)
        ws.scanner.scan()

    return put


def test_uncovered_decisions_stand_among_the_entries_in_time_order(ws, files):
    files(LAYER | {"docs/adr/0001-undated.md": record("use tabs", date="")})
    add(ws, "a")
    assert shown(ws) == [
        ("Invoices are numbered per tenant.", "uncovered"),
        ("Title of a", "adopted"),
        ("Export as Parquet.", "uncovered"),
        ("use tabs", "uncovered"),
    ]
    assert (ws.timeline.count(), ws.timeline.uncovered_count()) == (4, 3)
    assert sum(ws.timeline.activity(2).counts) == 4  # the undated one stands at its known time
    assert [s.moment.text for s in ws.decisions.uncovered()] == [
        "2026-03-05T10:15:00Z",
        "2026-02-01",
        None,
    ]


def test_filters_by_status_tag_and_text(ws, files):
    files(LAYER)
    add(ws, "a", tags="db, db.replica", summary="Größe: 100% of PARQUET files")
    add(ws, "b", tags="db.replica", status="proposed")
    for wanted, titles in {
        "status:proposed": ["Title of b"],
        "status:uncovered parquet": ["Export as Parquet."],
        "tag:db": ["Title of a"],
        "parquet": ["Title of a", "Export as Parquet."],
        "GRÖSSE %": ["Title of a"],
        "'\" _ OR": [],
    }.items():
        assert [title for title, _ in shown(ws, wanted)] == titles


def test_a_files_decision_is_copied_when_first_cited_and_outlives_the_file(ws, files, root):
    files(LAYER)
    source = uncovered(ws)[1]
    proposal = ws.adoption.draft(source)
    assert (proposal.form.occurred, proposal.form.memories, proposal.questions) == (
        "2026-02-01",
        "invoice-numbers",
        (),
    )
    before = tree(root)
    apply(ws, ws.timeline.plan_save(replace(proposal.form, entry="n")))
    assert tree(root) == before and source not in uncovered(ws)
    (root / "memory/continuity.md").unlink()
    ws.scanner.scan()
    assert ws.timeline.source(source).content == "Invoices are numbered per tenant."
    edit(ws, "n", title="A broken link stays legal")
    assert ws.timeline.broken_links(ws.timeline.head("n").entry) == [("memories", "invoice-numbers")]


def test_only_a_head_covers_a_decision_whatever_its_status(ws, files):
    files(LAYER)
    log, fact = uncovered(ws)
    head = add(ws, "a", sources=log)
    apply(ws, ws.timeline.plan_status([head], EntryStatus.RETRACTED))
    assert uncovered(ws) == [fact]
    edit(ws, "a", sources=fact)
    assert uncovered(ws) == [log]


def test_a_draft_asks_about_a_missing_date_and_offers_the_first_commits_day(ws, files, root):
    files({"adr/0001-tabs.md": record("use tabs", "Under discussion", date="")})
    commit(root, "2026-02-03T23:30:00-05:00")
    (source,) = uncovered(ws)
    date, status = ws.adoption.draft(source).questions
    assert (date.offer, status.offer) == ("2026-02-04", "") and '"Under discussion"' in status.prompt
    with pytest.raises(Unanswered) as raised:
        ws.adoption.plan([source], {date.key: date.offer})
    assert raised.value.questions == (status,)
    apply(ws, ws.adoption.plan([source], {date.key: date.offer, status.key: "proposed"}))
    (entry,) = (row.head.entry for row in ws.timeline.rows(ws.timeline.keys()))
    assert (entry.occurred.text, entry.status, entry.summary) == (
        "2026-02-04",
        "proposed",
        "We will use tabs.",
    )


@pytest.mark.parametrize("batches", [[[0, 1]], [[0], [1]], [[1], [0]]])
def test_records_keep_their_supersession_in_whatever_order_they_are_adopted(ws, files, batches):
    files({"adr/1-a.md": record("use tabs", "Superseded by [2](2-b.md)"), "adr/2-b.md": record("use tabs")})
    sources = ws.decisions.under("adr")
    for batch in batches:
        apply(ws, ws.adoption.plan([sources[index] for index in batch]))
    links = ws.timeline.chain("2026-01-use-tabs")
    assert [(link.head.entry.sources[0], link.head.entry.status) for link in links] == [
        (sources[0], "superseded"),
        (sources[1], "adopted"),
    ]


def test_a_conflict_carries_the_new_head_and_writes_nothing(ws):
    seen = add(ws, "a")
    mine = replace(form_of(seen.entry), title="Mine")
    planned = ws.timeline.plan_save(mine, seen)
    edit(ws, "a", title="Theirs")
    for attempt in (lambda: ws.timeline.plan_save(mine, seen), lambda: apply(ws, planned)):
        with pytest.raises(Conflict) as raised:
            attempt()
        assert (raised.value.head.number, raised.value.head.entry.title) == (2, "Theirs")
    apply(ws, ws.timeline.plan_save(mine, raised.value.head))
    assert [title for title, _ in history(ws, "a")] == ["Title of a", "Theirs", "Mine"]


def test_superseding_writes_both_entries_or_neither(ws):
    add(ws, "old")
    planned = ws.timeline.plan_save(Form("new", "New", "Why.", "2026-04-01", supersedes="old"))
    edit(ws, "old", title="Edited meanwhile")
    with pytest.raises(Conflict):
        apply(ws, planned)
    assert shown(ws) == [("Edited meanwhile", "adopted")]
    add(ws, "new", "2026-04-01", supersedes="old")
    assert shown(ws) == [("Edited meanwhile", "superseded"), ("Title of new", "adopted")]
    apply(ws, ws.journal.plan_undo())
    assert shown(ws) == [("Edited meanwhile", "adopted"), ("Title of new", "retracted")]
    assert [link.entry for link in ws.timeline.chain("old")] == ["old"]


def test_a_proposed_successor_displaces_nothing_until_it_is_adopted(ws):
    add(ws, "old")
    add(ws, "new", supersedes="old", status="proposed")
    assert ws.timeline.head("old").entry.status == "adopted"
    edit(ws, "new", status="adopted")
    assert ws.timeline.head("old").entry.status == "superseded"


def test_undo_appends_and_walks_back_to_a_retraction(ws):
    add(ws, "a", title="One")
    edit(ws, "a", title="Two")
    with pytest.raises(Refused, match="edited since"):
        ws.journal.plan_undo(1)
    for _ in range(2):
        apply(ws, ws.journal.plan_undo())
    assert history(ws, "a") == [
        ("One", "adopted"),
        ("Two", "adopted"),
        ("One", "adopted"),
        ("One", "retracted"),
    ]


def test_an_undone_capture_is_not_listed_until_it_is_captured_again(ws):
    source = Source("s", "decision", "unknown", "chat", "Use tabs.")
    apply(ws, ws.timeline.plan_capture(source))
    apply(ws, ws.journal.plan_undo())
    assert uncovered(ws) == []
    apply(ws, ws.timeline.plan_capture(source))
    assert uncovered(ws) == ["s"]


def test_a_title_shaped_like_a_credential_draws_a_warning_that_does_not_repeat_it(ws):
    key = "AKIA" + "Q7RZ2M4XW9LPB3TN"
    (note,) = ws.timeline.plan_save(Form("a", f"Rotate {key}", "Why.", "2026-03-02")).notes
    assert "credential" in note and key not in note


def test_a_purge_leaves_broken_links_and_a_reused_id_draws_a_warning(ws):
    (source,) = add(ws, "old").entry.sources
    add(ws, "new", supersedes="old")
    assert "new stays, with a broken link to old" in ws.purges.preview([source]).describe()
    ws.purges.purge([source])
    edit(ws, "new", title="Still legal")
    assert ws.timeline.broken_links(ws.timeline.head("new").entry) == [("supersedes", "old")]
    with pytest.raises(Refused, match="old is an unknown entry"):
        add(ws, "other", supersedes="old")
    (note,) = ws.timeline.plan_save(Form("old", "Again", "Why.", "2026-03-02")).notes
    assert "inherits" in note


def test_a_purge_takes_no_more_than_was_confirmed_and_no_plan_outlives_it(ws):
    (source,) = add(ws, "a").entry.sources
    confirmed = ws.purges.preview([source])
    add(ws, "b", sources=source)
    planned = ws.timeline.plan_save(Form("c", "C", "Why.", "2026-03-02", sources=source))
    with pytest.raises(Refused, match="look at the purge again"):
        ws.purges.purge([source], confirmed)
    assert ws.purges.purge([source]).entries == ("a", "b")
    with pytest.raises(Refused, match="unknown source"):
        apply(ws, planned)


def test_a_purged_decision_from_a_file_loses_only_its_copy(ws, files, root):
    files(LAYER)
    before, sources = tree(root), uncovered(ws)
    apply(ws, ws.adoption.plan(sources))
    assert "only the timeline's copy" in ws.purges.preview(sources).describe()[0]
    ws.purges.purge(sources)
    assert (tree(root), uncovered(ws), ws.ledger.count()) == (before, sources, 0)


@pytest.mark.parametrize(("days", "age", "left"), [(None, 900, 2), (30, 30, 2), (30, 31, 0)])
def test_retention_counts_from_when_the_store_got_a_source(ws, files, root, scratch, days, age, left):
    files({"adr/1-a.md": record("use tabs", date="Date: 2017-06-30\n")})
    apply(ws, ws.adoption.plan(uncovered(ws)))
    add(ws, "a", summary="quokka")
    later = Workspace(root, clock=lambda: NOW + timedelta(days=age))
    later.project.settings = replace(later.settings, retention_days=days)
    later.purges.apply_retention()
    assert later.ledger.count() == left
    assert any(b"quokka" in data for data in tree(scratch / "store").values()) == bool(left)
    later.close()
