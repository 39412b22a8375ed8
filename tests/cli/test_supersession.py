import pytest

from tests.layers import ARCHIVE, fact, found, layer, text
from tests.support import tree

FACTS = layer(fact("a-a"), fact("b-b"), fact("c-c"))
NOTES = {f"{name}.md": f"---\nname: {name}\n---\nAbout {name}.\n" for name in ("x", "y", "new")}
RULE = "- Always run the linter before committing code\n"
TWINS = {"MEMORY.md": f"## A\n{RULE}- other\n\n## B\n{RULE}"}


@pytest.mark.parametrize(
    "closing",
    [
        ("supersede", "c-c", "a-a"),
        ("supersede", "c-c", "b-b"),
        ("archive", "c-c", "--reason", "superseded by a-a"),
    ],
)
def test_a_supersession_that_closes_a_cycle_is_refused(write, run, root, closing):
    write(FACTS)
    run("supersede", "a-a", "b-b"), run("archive", "b-b", "--reason", "superseded by c-c")
    before = tree(root)
    assert "close a cycle" in run(*closing).err and tree(root) == before


def test_a_chain_that_ends_in_a_live_fact_is_no_cycle(write, run):
    write(FACTS)
    assert [run("supersede", *pair).code for pair in (("b-b", "c-c"), ("a-a", "b-b"))] == [0, 0]


def test_a_cycle_by_way_of_a_note_is_refused(write, run):
    write(FACTS | {"notes/MEMORY.md": "", "notes/x.md": "X.\n"})
    run("supersede", "a-a", "notes/x.md"), run("supersede", "notes/x.md", "b-b")
    assert "name a live successor" in run("supersede", "b-b", "a-a").err


def test_mending_a_dead_link_cannot_close_a_cycle(write, run):
    write(layer(fact("a-a", more=" | superseded-by: b-b"), fact("b-b", more=" | superseded-by: gone")))
    assert "close a cycle" in run("fix", "dangling", "--with", "retarget", "--to", "a-a").err


def test_lines_nested_under_an_index_line_are_kept_in_the_superseded_note(write, run, root):
    write(NOTES | {"MEMORY.md": "- [X](x.md) — hook\n  - never push on Fridays\n- [Y](y.md) — y\n"})
    warning = run("supersede", "x.md", "y.md").err
    assert "1 nested item will go" in warning and "x.md keeps the lines" in warning
    assert text(root, "MEMORY.md") == "- [Y](y.md) — y\n" and "never push on Fridays" in text(root, "x.md")


@pytest.mark.parametrize("command", [("forget", "x.md", "--dry-run"), ("fix", "dangling")])
def test_other_removals_of_an_index_line_say_what_goes_with_it(write, run, command):
    write(NOTES | {"MEMORY.md": "- [X](x.md)\n  - one\n- [G](gone.md)\n  - two\n"})
    assert "1 nested item will go" in run(*command).err


@pytest.mark.parametrize("command", [("supersede", "x.md", "new.md"), ("archive", "x.md")])
@pytest.mark.parametrize(
    "index",
    [
        "# M\n\n- [X](x.md), [Y](y.md) — both\n",
        "\n- Deploy rules\n  - [X](x.md) — on Fridays\n",
        "| note | hook |\n|--|--|\n| [X](x.md) | use tabs |\n",
    ],
)
def test_a_link_that_shares_its_place_stays_with_a_warning(write, run, root, index, command):
    write(NOTES | {"MEMORY.md": index})
    outcome = run(*command)
    assert outcome.code == 0 and "MEMORY.md:3 still links x.md" in outcome.err
    assert text(root, "MEMORY.md") == index


def test_an_index_line_that_only_mentions_a_listed_note_goes(write, run, root):
    write(NOTES | {"MEMORY.md": "- [X](x.md) — see [Y](y.md)\n- [Y](y.md)\n"})
    assert run("supersede", "x.md", "new.md").err == "" and text(root, "MEMORY.md") == "- [Y](y.md)\n"


def test_the_second_of_two_identical_entries_can_be_kept(write, run, root):
    write(TWINS)
    (pair,) = run("conflicts", "list", "--json").json
    first, second = sorted((pair["a"], pair["b"]))
    assert run("conflicts", "resolve", pair["id"], "--keep", second, "--record").code == 0
    assert text(root, "MEMORY.md") == f"## A\n- other\n\n## B\n{RULE}"
    assert f"superseded_by: {first} |" in text(root, "superseded.md")


def test_a_twin_that_inherits_an_id_is_announced(write, run):
    write(TWINS)
    first = next(m["id"] for m in run("list", "--json").json if m["line"] == 2)
    assert f"the id {first} passes to its twin at MEMORY.md:5" in run("archive", first).err


@pytest.mark.parametrize("side", "ab")
def test_either_of_two_identical_candidates_can_be_kept(write, run, root, side):
    write({"staging.md": "- [2x] [project] Invoices are per tenant :: 2026-08-30 → 2026-08-31\n" * 2})
    ids = [c["id"] for c in run("staging", "list", "--json").json]
    assert "is already there" in run("staging", "promote", *ids).err
    run("conflicts", "mark", *ids)
    (pair,) = run("conflicts", "list", "--json").json
    assert run("conflicts", "resolve", pair["id"], "--keep", pair[side]).code == 0
    assert text(root, "staging.md") == "" and text(root, "memory.md").count("Invoices") == 1


def test_a_link_out_of_the_project_is_said_to_be_a_bare_name(write, run, scratch):
    write(NOTES | {"MEMORY.md": ""})
    outside = scratch / "claude/agent-memory/reviewer"
    outside.mkdir(parents=True)
    (outside / "MEMORY.md").touch(), (outside / "n.md").write_text("N.\n")
    assert "gives the file's name but not the way" in run("supersede", "x.md", outside / "n.md", "--all").err


def test_reactivating_takes_emptied_headings_out_of_the_archive(write, run, root):
    write(FACTS)
    run("archive", "a-a")
    alone = text(root, ARCHIVE)
    run("archive", "b-b", "c-c"), run("reactivate", "b-b")
    assert text(root, ARCHIVE).count("### From") == 2
    run("reactivate", "c-c")
    assert text(root, ARCHIVE) == alone
    run("archive", "b-b"), run("reactivate", "a-a")
    assert text(root, ARCHIVE) == alone.replace("a-a", "b-b")
    run("reactivate", "b-b")
    assert text(root, ARCHIVE) == "# Archive — 2026 Q3\n" and not found(run, "dangling")
