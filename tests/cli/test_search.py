import pytest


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
