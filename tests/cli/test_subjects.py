import pytest

from tests.stand_ins import answer, claim, finding
from tests.subjects import PYTHON
from tests.support import commit, tree

AGENTS = "CLAUDE.md", "AGENTS.md", "GEMINI.md"
INDEX = {"memory/MEMORY.md": "# Memory\n"}
THREE, FIVE = ("memory/a.md", "tries 3 times"), ("memory/b.md", "five attempts")
RETRIES = {
    **INDEX,
    "app.py": "RETRIES = 5\n",
    "memory/a.md": "The mailer is slow. It tries 3 times, and then pages Pat.\n",
    "memory/b.md": "Sending gives up after five attempts.\n",
}
PROOF = {"path": "app.py", "quote": "RETRIES = 5"}


@pytest.fixture
def project(write, root):
    def make(files):
        write(files)
        commit(root)
        return tree(root)

    return make


@pytest.fixture
def subjects(run):
    return lambda: run("conflicts", "subjects", "--json").json


@pytest.fixture
def audit(run, ws):
    def take(*findings, claims=()):
        [packet] = run("audit", "packets", "--json", "--again").json
        assert not run("audit", "answer", packet["id"], "-", "--json", input=answer(*findings)).json[
            "dropped"
        ]
        ws.scanner.scan()
        assert not ws.checked.hand_in(claims).dropped

    return take


def places(passages):
    return [f"{passage['path']}:{passage['line']}" for passage in passages]


def note(text, written):
    return f"---\nwritten_at: {written}\n---\n\n{text}\n"


def test_five_places_with_three_versions_are_one_decision_and_one_undo(project, subjects, run, root):
    before = project(PYTHON)
    [subject] = subjects()
    assert (subject["title"], len(subject["passages"])) == ("Python version", 5)
    assert subject["verdict"] == {
        "basis": "code",
        "keep": [{"path": "memory/tools.md", "line": 1, "quote": "Python 3.13.1 is the runtime."}],
        "proof": {"path": ".tool-versions", "line": 1, "quote": "python 3.13.1"},
    }
    assert run("conflicts", "settle", subject["id"], "--dry-run").code == 0 and tree(root) == before
    assert run("conflicts", "settle", subject["id"]).code == 0
    corrected = {
        path: data.replace(b"3.11", b"3.13.1").replace(b"3.12", b"3.13.1") for path, data in before.items()
    }
    assert tree(root) == corrected and subjects() == []
    run("undo")
    assert tree(root) == before and subjects() == [subject]


def test_a_subject_is_one_item_of_the_inbox_with_the_findings_of_its_proof(project, audit, run, root):
    project(PYTHON)
    audit(finding(("CLAUDE.md", "Python 3.11"), ("AGENTS.md", "Python 3.12")))
    [item] = [item for item in run("inbox", "--json").json if "Python" in item["title"]]
    assert item["title"] == "Python version: 5 places, 3 values"
    assert {each["code"] for each in item["findings"]} == {"conflict", "wrong-version"}
    assert run("inbox", "apply", item["id"]).code == 0
    assert [text.count(b"3.13.1") for path, text in sorted(tree(root).items()) if b"Python" in text] == [
        1,
        1,
        2,
        1,
    ]


def test_the_person_can_keep_a_passage_against_the_verdict(project, run, root):
    before = project(PYTHON)
    assert run("conflicts", "settle", "python version", "--keep", "AGENTS.md:3").code == 0
    after = tree(root)
    assert after["CLAUDE.md"] == before["CLAUDE.md"].replace(b"3.11", b"3.12")
    assert after["memory/tools.md"] == b"Python 3.12 is the runtime.\n"
    assert after["AGENTS.md"] == before["AGENTS.md"]


def test_a_verdict_may_keep_none(project, subjects, run, root):
    project({**PYTHON, "memory/tools.md": "Lint with ruff.\n"})
    [subject] = subjects()
    assert subject["verdict"]["keep"] == []
    run("conflicts", "settle", subject["id"])
    assert b"Runs on Python 3.13.1\r\n" in tree(root)["CLAUDE.md"]


def test_two_facts_in_one_passage_are_two_subjects(project, subjects):
    both = "- Python 3.11 and Node 18\n"
    project({".tool-versions": "python 3.13.1\nnodejs 22.1.0\n", "CLAUDE.md": both, "AGENTS.md": both})
    assert [len(subject["passages"]) for subject in subjects()] == [2, 2]


def test_a_dismissed_finding_is_no_part_of_a_subject(project, subjects, run):
    project({".tool-versions": "python 3.13.1\n"} | dict.fromkeys(AGENTS, "- Runs on Python 3.11\n"))
    run("fix", "CLAUDE.md:1", "--with", "dismiss")
    assert [places(subject["passages"]) for subject in subjects()] == [["AGENTS.md:1", "GEMINI.md:1"]]


def test_a_models_proof_decides_a_pair_and_only_the_wrong_words_change(project, audit, subjects, run, root):
    project(RETRIES)
    wrong = claim(THREE[1], False, PROOF, ("3 times", "5 times"), THREE[0])
    audit(finding(THREE, FIVE), claims=[wrong, claim(FIVE[1], True, PROOF, path=FIVE[0])])
    [subject] = subjects()
    assert places(subject["verdict"]["keep"]) == ["memory/b.md:1"]
    [item] = [item for item in run("inbox", "--json").json if item["title"].endswith("2 places")]
    assert {each["code"] for each in item["findings"]} == {"conflict", "disproved"}
    assert run("inbox", "apply", item["id"]).code == 0
    assert (root / THREE[0]).read_text() == RETRIES[THREE[0]].replace("3", "5")


def test_a_claim_about_other_words_of_the_passage_decides_nothing(project, audit, subjects):
    project(
        {**RETRIES, "memory/a.md": "It tries 3 times, and pages whoever is on call, unless that is Pat.\n"}
    )
    audit(finding(THREE, FIVE), claims=[claim("unless that is Pat", True, PROOF, path=THREE[0])])
    assert [subject["verdict"] for subject in subjects()] == [None]


def test_a_pair_that_the_code_bears_out_on_both_sides_is_settled_by_keeping_both(
    project, audit, subjects, run, root
):
    before = project(RETRIES)
    audit(
        finding(THREE, FIVE), claims=[claim(quote, True, PROOF, path=path) for path, quote in (THREE, FIVE)]
    )
    [subject] = subjects()
    run("conflicts", "settle", subject["id"])
    assert tree(root) == before and subjects() == []


def test_pairs_with_a_passage_or_a_name_in_common_are_one_subject(project, audit, subjects):
    project({**INDEX, **{f"memory/{name}.md": f"Says {name * 3}.\n" for name in "abcdefg"}})
    a, b, c, d, e, f, g = ((f"memory/{name}.md", name * 3) for name in "abcdefg")
    named = [finding(*sides) | {"subject": name} for *sides, name in ((b, c, "Tone"), (d, e, "tone"))]
    audit(finding(a, b), *named, finding(f, g))
    assert [(len(subject["passages"]), len(subject["pairs"])) for subject in subjects()] == [(5, 3), (2, 1)]


def test_written_times_give_a_verdict_but_commits_do_not(project, subjects, write, root, run):
    project({**INDEX, "memory/a.md": "The API listens on port 7000.\n"})
    write({"memory/b.md": "The API listens on port 8000.\n"})
    commit(root, "2026-03-01T00:00:00Z")
    [subject] = subjects()
    refused = run("conflicts", "settle", subject["id"])
    assert subject["verdict"] is None and refused.code == 1 and "memory/b.md:1" in refused.err
    write({"memory/a.md": note("The API listens on port 7000.", "2026-01-01")})
    write({"memory/b.md": note("The API listens on port 8000.", "2026-03-01")})
    [subject] = subjects()
    assert (subject["verdict"]["basis"], places(subject["verdict"]["keep"])) == ("written", ["memory/b.md:5"])
    run("conflicts", "settle", subject["id"])
    assert "port 8000." in (root / "memory/a.md").read_text()


def test_the_copy_for_another_agent_is_corrected_too(write, subjects, run, root):
    rule = "- The API listens on port 7000.\n"
    write({"CLAUDE.md": rule, "AGENTS.md": rule, "GEMINI.md": rule.replace("7000", "8000")})
    [subject] = subjects()
    run("conflicts", "settle", subject["id"], "--keep", "GEMINI.md:1")
    assert set(tree(root).values()) == {rule.replace("7000", "8000").encode()}


@pytest.mark.parametrize(
    ("files", "keep", "after"),
    [
        (
            {"CLAUDE.md": "- Always squash commits.\n- Never squash commits.\n"},
            "CLAUDE.md:1",
            {"CLAUDE.md": "- Always squash commits.\n"},
        ),
        (
            {"CLAUDE.md": "- The timeout is 5 seconds.\n- The timeout is 9 seconds.\n"},
            "CLAUDE.md:2",
            {"CLAUDE.md": "- The timeout is 9 seconds.\n"},
        ),
        (
            {"CLAUDE.md": "1. Wait for the queue for 5 seconds.\n2. Wait for the queue for 9 seconds.\n"},
            "CLAUDE.md:2",
            {"CLAUDE.md": "1. Wait for the queue for 9 seconds.\n2. Wait for the queue for 9 seconds.\n"},
        ),
        (
            {"CLAUDE.md": "- Always squash commits.\n", "GEMINI.md": "- Never squash commits.\n"},
            "CLAUDE.md:1",
            dict.fromkeys(["CLAUDE.md", "GEMINI.md"], "- Always squash commits.\n"),
        ),
    ],
)
def test_only_what_would_repeat_for_the_same_agent_is_removed(write, subjects, run, root, files, keep, after):
    write(files)
    [subject] = subjects()
    assert run("conflicts", "settle", subject["id"], "--keep", keep).code == 0
    assert {path: data.decode() for path, data in tree(root).items()} == after


def test_a_long_passage_with_no_known_correction_is_left_and_named(project, audit, subjects, run, root):
    long = "- It tries 3 times. Pat wrote it, and it must never run while the nightly export is on.\n"
    before = project({**RETRIES, "memory/a.md": long})
    audit(finding(THREE, FIVE))
    refused = run("conflicts", "settle", subjects()[0]["id"], "--keep", FIVE[0])
    assert refused.code == 1 and "memory/a.md:1 is left for you" in refused.err and tree(root) == before


@pytest.mark.parametrize("words", [["nothing"], ["Python version", "--keep", "CLAUDE.md:4"]])
def test_an_unknown_subject_or_passage_is_refused(project, run, root, words):
    before = project(PYTHON)
    assert run("conflicts", "settle", *words).code == 1 and tree(root) == before


def test_a_recorded_decision_cites_its_passages_and_proof_and_is_withdrawn_by_undo(project, run, ws):
    project(PYTHON)
    assert run("conflicts", "settle", "Python version", "--record").code == 0
    [entry] = run("timeline", "list", "--json").json["entries"]
    assert entry["title"] == "Python version: 3.13.1"
    assert "“python 3.13.1” (.tool-versions:1)" in entry["summary"] and "(CLAUDE.md:3)" in entry["summary"]
    assert len(ws.ledger.head(entry["entry"]).entry.sources) == 1 + 1 + 5
    run("undo")
    assert ws.ledger.head(entry["entry"]).entry.status != entry["status"]


def test_keeping_both_is_the_dismissal_of_the_pairs_finding(write, run):
    write({"MEMORY.md": "- The API listens on port 1.\n- The API listens on port 2.\n"})
    [pair] = run("conflicts", "list", "--json").json
    run("conflicts", "dismiss", pair["id"])
    assert [found["code"] for found in run("check", "--hidden", "--json").json] == ["conflict"]
    run("fix", "conflict", "--with", "unhide")
    assert run("conflicts", "list", "--json").json == [pair]
    run("fix", "conflict", "--with", "dismiss")
    assert run("conflicts", "list", "--json").json == []


def test_text_that_is_kept_as_history_is_in_no_pair(write, subjects):
    write(
        {
            **INDEX,
            "memory/a.md": "The API listens on port 1.\n",
            "memory/b.md": "The API listens on port 2.\n",
        }
    )
    assert len(subjects()) == 1
    write({"memory/a.md": "> Kept as history: the first set-up.\n\nThe API listens on port 1.\n"})
    assert subjects() == []


@pytest.mark.parametrize(
    ("words", "decided"), [("It tries 3 times", True), ("Never make over 3 tries", False)]
)
def test_a_statement_loses_to_a_proved_rival_but_a_rule_does_not(project, audit, subjects, words, decided):
    project({**RETRIES, THREE[0]: f"{words}.\n"})
    audit(finding((THREE[0], words), FIVE), claims=[claim(FIVE[1], True, PROOF, path=FIVE[0])])
    assert [bool(subject["verdict"]) for subject in subjects()] == [decided]


def test_a_model_and_a_rule_that_judge_the_same_words_make_one_subject(project, audit, subjects):
    project(PYTHON)
    proof = {"path": ".tool-versions", "quote": "python 3.13.1"}
    places = ("CLAUDE.md", "Runs on Python 3.11"), ("AGENTS.md", "needs Python 3.12")
    audit(claims=[claim(quote, False, proof, path=path) for path, quote in places])
    assert [len(subject["passages"]) for subject in subjects()] == [5]


def test_pairs_between_the_same_two_tools_are_one_subject(write, subjects):
    rules = "- Use {0} for migrations.\n- Use {0} for seeding the accounts.\n"
    write({"CLAUDE.md": rules.format("Prisma"), "AGENTS.md": rules.format("Drizzle")})
    assert [(subject["title"], len(subject["pairs"])) for subject in subjects()] == [("ORM", 2)]


@pytest.mark.parametrize("pinned", [True, False])
def test_each_way_of_stating_a_version_keeps_its_form(project, audit, subjects, run, root, pinned):
    files = {
        "CLAUDE.md": "\ufeff| Part | Needs |\r\n|---|---|\r\n| Runtime | **Python 3.11** |\r\n",
        "AGENTS.md": "Take care. The service is written in\nPython 3.12 and Flask 2.1.\n",
        "memory/MEMORY.md": "- [Stack](stack.md) — Python 3.11, with uv\n",
        "memory/stack.md": '---\ndescription: "Stack: Python 3.11"\n---\n\nWe use Python 3.13.\n',
    }
    before = project(files | {".python-version": "3.13\n"} if pinned else files)
    right = "memory/stack.md", "We use Python 3.13"
    wrong = [(path, "Python 3.12" if path == "AGENTS.md" else "Python 3.11") for path in files]
    audit(*(finding(each, right) for each in wrong))
    [subject] = subjects()
    assert (
        run("conflicts", "settle", subject["id"], *["--keep", "memory/stack.md:5"] * (not pinned)).code == 0
    )
    assert tree(root) == {p: b.replace(b"3.11", b"3.13").replace(b"3.12", b"3.13") for p, b in before.items()}


def test_a_true_minimum_is_kept_but_is_not_the_value_that_is_put_in(project, audit, run, root):
    texts = {"AGENTS.md": "Python 3.9+", "CLAUDE.md": "Python 3.13", "GEMINI.md": "Python 3.11"}
    files = {path: f"- Runs on {text}\n" for path, text in texts.items()}
    project({".python-version": "3.13\n", **files})
    right = [
        claim(texts[path], True, {"path": ".python-version", "quote": "3.13"}, path=path)
        for path in list(texts)[:2]
    ]
    audit(
        *(finding((path, texts[path]), ("GEMINI.md", "Python 3.11")) for path in list(texts)[:2]),
        claims=right,
    )
    assert run("conflicts", "settle", "Python version", "--record").code == 0
    assert [(root / path).read_text() for path in texts] == [files["AGENTS.md"], *[files["CLAUDE.md"]] * 2]
    assert run("timeline", "list", "--json").json["entries"][0]["title"] == "Python version: 3.13"
