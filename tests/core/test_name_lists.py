import pytest

from memdesk.core.drift.lists import without_item


def less(text, name="old_one"):
    start = text.index(name)
    return without_item(text, start, start + len(name))


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Use `old_one`, `b()` and `c`.", "Use `b()` and `c`."),
        ("Use `a`, `old_one()`, `b`, and `c` only.", "Use `a`, `b`, and `c` only."),
        ("Use `a`, `b`, or `db.old_one`.", "Use `a` or `b`."),
        ("Use `a`, `b`, `old_one`", "Use `a`, `b`"),
        ("Call read_all and old_one first.", "Call read_all first."),
        ("Has `a` (fast), `old_one` (slow, safe), `b`", "Has `a` (fast), `b`"),
        ("Helpers (`a` / `old_one`) log.", "Helpers (`a`) log."),
        ("See `x` (`a`, `old_one`), then go.", "See `x` (`a`), then go."),
        ("Use `a`,\n  `old_one` and `b`.", "Use `a` and `b`."),
    ],
)
def test_a_name_leaves_its_list_and_the_sentence_stays_whole(text, rest):
    assert less(text) == rest


@pytest.mark.parametrize(
    "text",
    [
        "Call `old_one` before `b`.",
        "Use both `a` and `old_one`.",
        "Run `bun run old_one` / `win` / `linux`.",
        "The 3 hooks: `a`, `b`, `old_one`.",
        "Add a section in `lib/old_one.ts` + `title`/`text` in the menu.",
        "Set `mode` in `old_one.py` and `limit` in the header.",
    ],
)
def test_a_name_stays_where_the_sentence_would_be_garbled_without_it(text):
    assert less(text) is None
