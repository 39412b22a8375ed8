import pytest

from tests.support import commit, git


@pytest.fixture
def found(run, write):
    write(
        {
            "MEMORY.md": '- Written in C++.\n- A plain c compiler.\n- Say "hello" -> OR not\n'
            "- 不使用表情符号\n",
            "deploy.md": "---\nname: deploy\ntype: project\nsource_event: task:T-1\n---\n"
            "We ship from the café.\n",
            "other.md": "---\ntype: feedback\nstatus: superseded\nsource_event: task:T-12\n---\n"
            "Never deploy late.\n",
        }
    )

    def search(*words):
        outcome = run("search", *words, "--json")
        assert outcome.code == 0
        return [memory["title"] for memory in outcome.json]

    return search


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("c++", ["Written in C++."]),
        ("表情", ["不使用表情符号"]),
        ("情表", []),
        ("compil", ["A plain c compiler."]),
        ("CAFE", ["deploy"]),
        ('"hello', ['Say "hello" -> OR not']),
        ("OR", ['Say "hello" -> OR not']),
        ("->", ['Say "hello" -> OR not']),
        ('"', ['Say "hello" -> OR not']),
        ('"compiler plain"', []),
        ("title:x NEAR(a b) *", []),
        ("'; DROP TABLE memories; --", []),
        ("", []),
        ("deploy", ["deploy", "other"]),
    ],
)
def test_any_text_is_searched_as_text(found, query, titles):
    assert found(query) == titles


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        (["--type", "feedback"], ["other"]),
        (["--status", "live"], ["deploy"]),
        (["--format", "entry"], []),
        (["--source", "task:T-1"], ["deploy"]),
        (["--source", "task"], ["deploy", "other"]),
        (["--limit", "1"], ["deploy"]),
        (["type:feedback"], ["other"]),
    ],
)
def test_filters_narrow_a_search(found, options, titles):
    assert found("deploy", *options) == titles


def test_search_sees_the_files_as_they_are_now(found, write):
    assert found("ship") == ["deploy"]
    write({"deploy.md": "We sail.\n"})
    assert (found("ship"), found("sail")) == ([], ["deploy"])


NOTES = {
    "notes/MEMORY.md": "- [Schema](schema.md)\n- [Runs](runs.md)\n- 不要切换工作目录\n",
    "notes/schema.md": "# Schema\n\nThe database is Postgres.\n\nA migration runs with `make up`.\n",
    "notes/runs.md": "# Runs\n\nWe run what we do, and how we like.\n",
}


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("how do we run the database migrations?", "A migration runs with `make up`."),
        ("How are Migrations run", "A migration runs with `make up`."),
        ("migration running steps", "A migration runs with `make up`."),
        ("怎么切换目录？", "不要切换工作目录"),
        ("what is the weather in Paris?", None),
        ("who is it?", None),
    ],
)
def test_a_question_finds_the_passage_that_answers_it(question, passage, write, run):
    write(NOTES)
    assert [hit["snippet"] for hit in run("search", question, "--json").json[:1]] == [passage] * bool(passage)


@pytest.mark.parametrize("query", ["kiln", "which kiln is in use?"])
def test_entries_are_found_with_a_kind_of_their_own_unless_retracted(query, write, run):
    write({"MEMORY.md": "- The kiln is hot.\n"})
    for id, status in (("gas", "adopted"), ("wood", "retracted")):
        run("timeline", "add", id, "--title", f"A {id} kiln", "--summary", "It is cheap.", "--status", status)
    hits = {hit["kind"]: hit for hit in run("search", query, "--json").json}
    assert hits["entry"]["id"] == "gas" and hits["entry"].keys() >= hits["memory"].keys()
    assert "wood" not in (text := run("search", query).out) and "[adopted] A gas kiln" in text
    assert [hit["kind"] for hit in run("search", query, "--format", "timeline", "--json").json] == ["entry"]
    assert [hit["kind"] for hit in run("search", query, "--format", "entry", "--json").json] == ["memory"]


@pytest.mark.parametrize("query", ["invoices", "where are invoices made?"])
def test_a_doubted_hit_is_marked_and_ranks_below_a_sound_one(query, write, run, root):
    rules = "- Invoices are made in `src/invoices.py`.\n- Sam knows where his own invoices are made.\n"
    write({"CLAUDE.md": rules, "src/invoices.py": "A = 1\n"})
    commit(root, "2026-08-30T00:00:00Z")
    assert run("search", query, "--json").json[0]["line"] == 1
    git(root, "rm", "src/invoices.py")
    hits = run("search", query, "--json").json
    assert [(hit["line"], hit["doubts"]) for hit in hits] == [(2, []), (1, ["missing-path"])]
    assert run("search", query, "--limit", 1, "--json").json[0]["line"] == 2
    assert "[doubted: missing-path]" in run("search", query).out
