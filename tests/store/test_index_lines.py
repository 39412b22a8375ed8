import pytest

from tests.support import commit


def folder(hook, body, description="About the service"):
    return {
        "MEMORY.md": f"# Memory\n\n- [Service](service.md) — {hook}\n",
        "service.md": f"---\nname: service\ndescription: {description}\n---\n\n{body}\n",
    }


@pytest.mark.parametrize(
    ("hook", "body", "count"),
    [
        ("timeout is 30 seconds", "Requests time out after 60 seconds.", 1),
        ("timeout is 30 seconds", "The timeout was raised from 30 seconds to 60 seconds.", 1),
        ("runs 4 workers", "Some history. More of it. It runs 8 workers.", 1),
        ("needs Node 18", "It needs Node 20.", 1),
        ("timeout is 60 seconds", "Requests time out after 1 minute.", 0),
        ("runs 4 workers", "It makes 3 retries.", 0),
        ("runs 4 workers", "It ran 8 workers.\n\n```\nworkers = 4\n```", 0),
        ("timeout is 30 seconds", "Some history. More of it. Backups take 5 minutes.", 0),
    ],
)
def test_an_index_line_and_its_note_are_a_pair_if_a_figure_differs(write, ws, hook, body, count):
    write(folder(hook, body, description=hook))
    ws.scanner.scan()
    assert [(p.a.id, p.side_a.line, p.b.id) for p in ws.conflicts.all()] == [
        ("MEMORY.md", 3, "service.md")
    ] * count


def test_editing_the_index_line_of_a_pair_changes_only_it_and_closes_the_pair(write, run, root):
    write(folder("runs 4 workers", "It runs 8 workers."))
    [pair] = run("conflicts", "list", "--json").json
    run("conflicts", "edit", pair["id"], "A", "--text", pair["sentence_a"].replace("4", "8"))
    assert (root / "MEMORY.md").read_text() == folder("runs 8 workers", "")["MEMORY.md"]
    assert run("conflicts", "list", "--json").json == []


@pytest.mark.parametrize(
    ("later", "lines"),
    [
        (folder("how we ship", "Nothing ships until a person approves."), [3]),
        (folder("how we ship", "Every merge ships.", "Why shipping stopped"), [3]),
        (folder("how we ship", "Every merge ships.\n\nA rollback takes a person and a long afternoon."), []),
        (folder("how we approve", "Nothing ships until a person approves."), []),
    ],
)
def test_a_note_rewritten_after_its_line_is_hinted_but_not_one_that_grew(write, ws, root, later, lines):
    write(folder("how we ship", "Every merge ships."))
    commit(root, "2026-01-01T00:00:00Z")
    write(later)
    commit(root, "2026-02-01T00:00:00Z")
    ws.scanner.scan()
    assert [finding.line for finding in ws.health.rows(ws.health.keys(code="index-behind"))] == lines


def test_a_line_that_agreed_is_compared_again_when_it_or_its_note_changes(write, ws):
    for hook, body, count in [(4, 4, 0), (4, 8, 1), (8, 8, 0), (4, 8, 1), (4, 4, 0), (8, 4, 1)]:
        write(folder(f"runs {hook} workers", f"It runs {body} workers."))
        ws.scanner.scan()
        assert len(ws.conflicts.all()) == count
