import pytest
from hypothesis import given
from hypothesis import strategies as st

from memdesk.core.conflicts.candidates import CROWD, Probe, candidates
from memdesk.core.conflicts.claims import statements
from memdesk.core.conflicts.detector import Detector, Text
from memdesk.core.conflicts.sentences import MAX_SENTENCE, sentences

DETECTOR = Detector()


def conflict(a, b, detector=DETECTOR, settings=("", "")):
    found = (detector.conflict(x, y) for x in statements(a, settings[0]) for y in statements(b, settings[1]))
    return max(filter(None, found), key=lambda finding: finding.strength, default=None)


def marked(quote):
    return [quote.text[start:end] for start, end in quote.marks]


@pytest.mark.parametrize(
    ("a", "b", "differing"),
    [
        (
            "Sessions expire after 30 minutes.",
            "The session lifetime is two hours.",
            ["30 minutes", "two hours"],
        ),
        ("The mailer listens on port 2525.", "Reach the mailer at `localhost:1025`.", ["2525", "1025"]),
        ("Uploads are retried 3 times.", "Uploads are retried 5 times.", ["3 times", "5 times"]),
        ("The CLI needs Node 18.", "The CLI runs on Node 22.", ["18", "22"]),
        ("The digest goes out at 8:00.", "The digest goes out at 17:30.", ["8:00", "17:30"]),
        ("Backups run nightly.", "Backups run weekly.", ["nightly", "weekly"]),
        ("**Language**: Go 1.21+", "**Prerequisites:** Go 1.22+", ["1.21+", "1.22+"]),
        ("Needs Python >= 3.12.", "The Python version is 3.11.", ["3.12", "3.11"]),
        ("Built with Next.js 14 and React 18.", "Next.js 15 + React 18", ["14", "15"]),
        ("1,567 tests passing (68% coverage)", "All 2129 tests passing", ["1,567", "2129"]),
        ("Coverage must be at least 50%.", "The minimum coverage is 80%.", ["50%", "80%"]),
        (
            "The public API uses OAuth.",
            "The public API takes API keys, sent in a header.",
            ["OAuth", "API keys"],
        ),
        ("Thumbnails are made by Celery.", "Dramatiq workers make thumbnails.", ["Celery", "Dramatiq"]),
        ("This project uses OAuth.", "We moved to API keys; OAuth was removed.", ["OAuth", "API keys"]),
        ("The API signs clients in with OAuth.", "The API signs clients in with JWT.", ["OAuth", "JWT"]),
        ("Install with npm.", "Install with pnpm, not npm.", ["npm", "pnpm"]),
        ("likes tabs", "hates tabs", ["tabs", "hates"]),
        (
            "Telemetry is enabled in the installer.",
            "The installer has telemetry disabled.",
            ["Telemetry", "disabled"],
        ),
        ("缓存过期时间为30分钟", "缓存过期时间为45分钟", ["30分钟", "45分钟"]),
        ("提交信息使用中文", "提交信息不要使用中文", ["提交", "不要"]),
        ("Таймаут запроса 30 секунд.", "Таймаут запросов 2 минуты.", ["30 секунд", "2 минуты"]),
    ],
)
def test_a_clash_is_found_with_its_differing_words_marked(a, b, differing):
    finding = conflict(a, b)
    assert [*marked(finding.a), *marked(finding.b)] == differing
    assert conflict(b, a) == finding.swapped()


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("my editor is vim", "my brother's editor is emacs"),
        ("The pool holds 5 connections in staging.", "The pool holds 50 connections in production."),
        ("The mail worker listens on port 81.", "The image worker listens on port 82."),
        ("Release 4.1 added exports.", "Release 4.2 added exports to PDF."),
        ("2026-01-04: the import took 40 minutes.", "2026-02-11: the import took 9 minutes."),
        ("Uploads time out after 60 seconds.", "Uploads time out after one minute."),
        ("The CLI runs on Python 3.12.", "The CLI runs on Python 3.12.4."),
        ("Use `httpx` for outgoing calls.", "Don't use `urllib3` for outgoing calls."),
        ("Teams on the Basic plan get 3 seats.", "Teams on the Studio plan get 25 seats."),
        ("Drying for oak takes 10 days.", "Drying for pine takes 4 days."),
        ("Ranker v3 reached a score of 0.78.", "Ranker v4 reached a score of 0.82."),
        ("The 2025 audit raised six findings.", "The 2026 audit raised two findings."),
        ("Never merge a branch without a review.", "Merge a branch after its review."),
        ("The toolbar is disabled in production.", "The toolbar is enabled in development."),
        ("Never skip the linter.", "Run the linter."),
        ("Never push to the release branch.", "Push to a topic branch."),
        ("Indent Ruby files with 2 spaces.", "Indent Java files with 4 spaces."),
        ("Orders are stored in MySQL.", "Should orders be stored in PostgreSQL?"),
        ("Orders are stored in MySQL.", "Previously orders were stored in SQLite."),
        ("Never edit a shipped migration.", "Once shipped, never edit a migration."),
        ("Coverage must be at least 50%", "Coverage is 74%"),
        ("The upload limit is 50 MB.", "The upload is 74 MB."),
        ("The dataset is 83 GiB.", "The dataset is 83.10 GiB."),
        ("The build takes 3.5 minutes.", "The build takes 3.46 minutes."),
        ("The suite has about 300 tests.", "The suite has 312 tests."),
        ("The suite has 1800+ tests.", "The suite has 1948+ tests."),
        ("Needs Python 3.9+.", "We use Python 3.12."),
        ("Functions are small (<50 lines)", "Files are focused (<800 lines)"),
        ("**Search** - 22 tests", "**Playlist** - 32 tests"),
        ("Create Account A with 10 users", "Create Account B with 5 users"),
        ("[Jasmine Documentation](https://a.example/)", "[Karma Documentation](https://b.example/)"),
        ("Runs on Node or Bun.", "Use npm."),
        ("**No `any`**: all data must have types", "All data must have types."),
        ("Size (Puny): `a1` (2 moves)", "Size (Huge): `a2` (3 moves)"),
        ("Uses the `cors` npm package.", "Package manager: pnpm (do not use npm)"),
        ("Average response time: 8.2s", "Average response time: 9.6s"),
        ("Total: 14 files updated", "Total: 8 files updated"),
        ("params is a Promise in Next.js 15+.", "Next.js 14+"),
        ("Framework: SvelteKit 2.0", "SvelteKit 2.37.0 with Svelte 5"),
        ("Use `NavigationStack` (iOS 16+)", "Target: iOS 18+"),
        ("1671 tests — 170 suites, all passing", "1671 tests passing"),
        ("Added 12 tests.", "Added 5 tests."),
        ("Version: 1.1", "Version: 1.3"),
        ("Audit logs are retained for 7 years.", "Application logs are retained for 30 days."),
        ("API keys: rotate every 90 days", "OAuth secrets: rotate annually"),
        ("The limit is 5 retries.", "The limit is 9 workers."),
        ("The proxy listens on port 80.", "```\nThe proxy listens on port 81.\n```"),
        ("Orders are stored in MySQL.", "## Considered options\n\nOrders are stored in MongoDB."),
    ],
)
def test_other_scopes_series_records_and_agreement_are_no_clash(a, b):
    assert conflict(a, b) is None


def test_a_number_after_a_chinese_word_is_no_version():
    assert "number" in conflict("请求失败后重试 3 次", "请求失败后重试 5 次").reason


def test_headings_set_the_scope():
    a, b = "Tests time out after 5 seconds.", "Tests time out after 60 seconds."
    assert conflict(a, b, settings=("Backend", "Backend"))
    assert conflict(a, b, settings=("Frontend", "Backend")) is None


def test_a_users_own_group_of_choices_makes_its_names_exclusive():
    a, b = "frobnik renders our invoices", "invoices are rendered with zap mill"
    assert conflict(a, b) is None
    assert marked(conflict(a, b, Detector((("Frobnik", "Zap Mill"),))).b) == ["zap mill"]


@pytest.mark.parametrize(
    ("a", "b", "repeats"),
    [
        ("Always enable strict mode in `tsconfig.json`.", "Enable strict mode in `tsconfig.json`.", True),
        ("用户喜欢用中文回复", "用户，喜欢用中文、回复。", True),
        ("用户喜欢简洁的回答", "数据库每天凌晨备份", False),
        ("Shard db1 holds the invoices.", "Shard db2 holds the invoices.", False),
        ("Fact 7 is about caching.", "Fact 8 is about caching.", False),
        (
            "Avatars are cached.",
            "Avatars are cached by the gateway for 10 minutes, keyed on their hash.",
            False,
        ),
    ],
)
def test_duplicates_say_the_same_thing_and_no_more(a, b, repeats):
    assert bool(DETECTOR.duplicate(Text(a), Text(b))) is repeats


def test_sentences_end_at_stops_but_not_in_code_links_or_abbreviations():
    text = "Run `a. b` first, e.g. on\nstart. See [[x#1. y]] too!\n\n- One\n- Two\n\n| a. | b |\n好。对。"
    assert [sentence.text for sentence in sentences(text)] == [
        "Run `a. b` first, e.g. on start.",
        "See [[x#1. y]] too!",
        *("One", "Two", "好。", "对。"),
    ]


def test_an_endless_line_is_read_in_pieces():
    assert {len(sentence.text) for sentence in sentences("`[[x" * 50_000)} == {MAX_SENTENCE}


def test_candidates_share_enough_keys_and_never_come_from_a_crowd_alone():
    held = {"a": [1, 2, 3], "b": [1, 2], "c": [1, 4], "common": range(CROWD + 1)}
    assert candidates(Probe(("a", "b", "c"), 2), held.get, held.get, range(1, 2)) == [2]
    assert candidates(Probe(("common",), 1), held.get, held.get, range(1, 2)) == []


def test_a_text_of_common_words_finds_the_few_that_hold_them_all():
    held = {str(step): range(0, 300_000, step) for step in (2, 3, 499, 50)}
    found = candidates(Probe(tuple(held), 2), lambda key: held[key][: CROWD + 1], held.get, range(1))
    assert found == [74_850, 149_700, 224_550, 299_400]


def test_the_budget_never_keeps_a_probe_from_its_four_rarest_keys():
    held = {key: [*range(n * 1000, n * 1000 + 300), 9000] for n, key in enumerate("abcd")}
    assert candidates(Probe(tuple(held), 2, whole=True), held.get, held.get, range(0)) == [9000]


WORDS = """
not never without instead of , ; : ( ) ? ` it is was from to replaced by and port 8080 1.2.3 v2 9:30 pm
２ ² ٣ 1,2,3 1:2:3 1.5:2 $ % March 2026-01-02 deadline every Friday an hour MySQL SQLite 's Ana owns
cache `a=1` `_` `a/b` #x @ __ 不要 缓存 не * staging immutable shipped Node v 1e5 99999999999999999999 → +
1.2.3.4.5 3.x 1, ❌
"""
PIECES = [*WORDS.split(), '"', "\\", "\x00"]
JUMBLE = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join) | st.text(max_size=30)


@given(JUMBLE, JUMBLE)
def test_any_text_gives_plain_keys_and_the_same_verdict_from_either_side(a, b):
    a, b = f"The cache {a}", f"The cache {b}"
    indexed = DETECTOR.index(Text(a))
    assert all(key.replace("_", "").isalnum() for key in " ".join([indexed.keys, *indexed.sentences]).split())
    forward, backward = conflict(a, b), conflict(b, a)
    assert (forward and forward.strength) == (backward and backward.strength)
    assert bool(DETECTOR.duplicate(Text(a), Text(b))) == bool(DETECTOR.duplicate(Text(b), Text(a)))


@pytest.mark.parametrize(
    ("a", "b", "clashes"),
    [
        ("Never squash commits when merging", "Always squash commits when merging", True),
        ("When merging, never squash commits.", "Always squash commits if merging.", True),
        ("Don't run the linter before committing.", "Run the linter before committing.", True),
        ("Never squash commits when merging.", "Always squash commits when rebasing.", False),
        ("Never retry uploads if the token is valid.", "Retry uploads if the token is not valid.", False),
        ("Never retry uploads unless the queue is empty.", "Retry uploads if the queue is empty.", False),
    ],
)
def test_a_condition_that_both_share_hides_nothing(a, b, clashes):
    assert bool(conflict(a, b)) is clashes


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("服务的数据库使用 PostgreSQL。", "服务的数据库已从 PostgreSQL 换成 MySQL。"),
        ("项目的包管理器使用 npm。", "项目的包管理器从 npm 迁移到 pnpm。"),
        (
            "Der Dienst speichert Daten in PostgreSQL.",
            "Der Dienst speichert Daten in MySQL statt PostgreSQL.",
        ),
    ],
)
def test_texts_that_name_rival_tools_are_never_duplicates(a, b):
    assert DETECTOR.duplicate(Text(a), Text(b)) is None


def test_a_change_of_tool_told_in_chinese_is_a_conflict():
    assert (
        "MySQL"
        in conflict("服务的数据库使用 PostgreSQL。", "服务的数据库已从 PostgreSQL 换成 MySQL。").reason
    )
