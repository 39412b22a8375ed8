import pytest

from tests.support import tree

INDEX = "# Memory\n\n- Indent with tabs.\n- Deploy on Fridays.\n"


@pytest.fixture
def edit(run, write):
    write({"MEMORY.md": INDEX})

    def edit_entry(start, text):
        id = next(m["id"] for m in run("list", "--json").json if m["text"].startswith(start))
        assert run("edit", id, "--text", text, "--minor").code == 0
        return id

    return edit_entry


def states(run):
    return [(operation["number"], operation["state"]) for operation in run("journal", "--json").json]


def test_repeating_undo_walks_back_and_then_says_so(run, root, edit):
    edit("Indent", "Indent with spaces.")
    edit("Indent", "Indent with two spaces.")
    assert [run("undo").code for _ in range(2)] == [0, 0]
    assert (root / "MEMORY.md").read_text() == INDEX
    assert (run("undo").code, run("undo").err) == (1, "memdesk: nothing to undo\n")
    assert states(run) == [(4, "done"), (3, "done"), (2, "undone"), (1, "undone")]


def test_an_older_operation_can_be_undone_by_number_but_only_once(run, root, edit):
    edit("Indent", "Indent with spaces.")
    edit("Deploy", "Deploy on Mondays.")
    assert run("undo", 1).code == 0
    assert (root / "MEMORY.md").read_text() == INDEX.replace("Fridays", "Mondays")
    assert "already undone" in run("undo", 1).err


def test_undoing_an_undo_puts_the_operation_back_in_force(run, root, edit):
    edit("Indent", "Indent with spaces.")
    run("undo"), run("undo", 2)
    assert "spaces" in (root / "MEMORY.md").read_text()
    assert states(run) == [(3, "done"), (2, "undone"), (1, "done")]
    run("undo")
    assert (root / "MEMORY.md").read_text() == INDEX


def test_undo_keeps_unrelated_edits_and_both_ids_resolve(run, root, write, edit):
    old = edit("Indent", "Indent with spaces.")
    new = run("show", old, "--json").json["id"]
    write({"MEMORY.md": (root / "MEMORY.md").read_text() + "- Rival line.\n"})
    assert run("undo").code == 0
    assert (root / "MEMORY.md").read_text() == INDEX + "- Rival line.\n"
    assert run("show", new, "--json").json["id"] == old


@pytest.mark.parametrize(
    "rival", ["- Indent with four spaces.\n", "- Indent with spaces.\n  Except in Go.\n"]
)
def test_undo_is_refused_when_the_memory_itself_has_changed(run, root, write, edit, rival):
    edit("Indent", "Indent with spaces.")
    write({"MEMORY.md": INDEX.replace("- Indent with tabs.\n", rival)})
    before, outcome = tree(root), run("undo")
    assert outcome.code == 1 and "MEMORY.md:3 has been edited since" in outcome.err
    assert tree(root) == before


def test_undoing_a_new_file_that_others_wrote_to_takes_out_only_its_own_line(run, root, write):
    write({"MEMORY.md": INDEX})
    run("staging", "add", "Invoices are per tenant", "--type", "project", "--session", "s1")
    rival = "- [1×] [project] Rival's candidate :: 2026-09-01 → 2026-09-01\n"
    write({"staging.md": (root / "staging.md").read_text() + rival})
    assert run("undo").code == 0
    assert [candidate["content"] for candidate in run("staging", "list", "--json").json] == [
        "Rival's candidate"
    ]


def test_undo_passes_over_an_agents_write(run, ws, root, edit):
    edit("Indent", "Indent with spaces.")
    ws.writer.apply(ws.staging.plan_add("Invoices are per tenant", "project", "s1"), actor="agent")
    run("undo")
    assert (root / "MEMORY.md").read_text() == INDEX and (root / "staging.md").exists()


def test_undo_stays_under_its_root(run, root, write, tmp_path):
    write({"memory/MEMORY.md": INDEX})
    (tmp_path / "other").mkdir()
    run("add", "Invoices are per tenant.", "--source", "task:1")
    assert run("undo", at=tmp_path / "other").code == run("undo", 1, at=tmp_path / "other").code == 1
    assert run("undo", at=root / "memory").code == 0
    assert tree(root) == {"memory/MEMORY.md": INDEX.encode()}


def test_a_dry_run_of_undo_and_the_journal_show_opposite_diffs(run, root, edit):
    edit("Indent", "Indent with spaces.")
    assert "-- Indent with spaces.\n+- Indent with tabs.\n" in run("undo", "--dry-run").out
    assert "-- Indent with tabs.\n+- Indent with spaces.\n" in run("journal", 1).out
    assert states(run) == [(1, "done")]


@pytest.mark.parametrize("number", [0, 7, 10**30])
def test_an_unknown_operation_is_refused(run, number):
    outcome = run("undo", number)
    assert outcome.code == 1 and "there is no operation" in outcome.err
