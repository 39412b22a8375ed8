import pytest

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import (
    find_quote,
    passage_around,
    passages,
    replaced,
    span_replaced,
)
from memdesk.core.markdown.sections import heading_slug, sections

NOTE = """\
---
description: "Deploys: the rules"
---
# Deploys

We ship on Fridays. Staging comes
first, e.g. by `make stage`. Ask Pat.

## Steps
- Tag it. Push it. `[written_at: 2026-03-02]`
  - Sign the tag

| Host | Port |
|---|---|
| api | 8080 |

```sh
# not a heading
```

## Steps
> Quoted and
> wrapped.
"""


def test_a_file_is_read_as_sentences_items_and_rows_under_their_headings():
    found = [(p.line, p.text, p.headings[-1:]) for p in passages(Document(NOTE).lines) if p.form != "heading"]
    assert found == [
        (2, "Deploys: the rules", ()),
        (6, "We ship on Fridays.", ("Deploys",)),
        (6, "Staging comes first, e.g. by `make stage`.", ("Deploys",)),
        (7, "Ask Pat.", ("Deploys",)),
        (10, "Tag it. Push it.", ("Steps",)),
        (11, "Sign the tag", ("Steps",)),
        (13, "| Host | Port |", ("Steps",)),
        (15, "| api | 8080 |", ("Steps",)),
        (18, "# not a heading", ("Steps",)),
        (22, "Quoted and wrapped.", ("Steps",)),
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("quote", "text", "old", "new"),
    [
        ("comes  first", "", " Staging comes\nfirst, e.g. by `make stage`.", ""),
        ("We ship", "", "We ship on Fridays. ", ""),
        ("Push it", "Merge it.", "Tag it. Push it.", "Merge it."),
        ("- Tag it.", "", "- Tag it. Push it. `[written_at: 2026-03-02]`\n", ""),
        ("8080", "", "| api | 8080 |\n", ""),
        ("and wrapped", "One.\nTwo.", "Quoted and\n> wrapped.", "One.\n> Two."),
        ("the rules", "Rule: none", "Deploys: the rules", "Rule: none"),
    ],
)
def test_only_the_quoted_passage_changes(quote, text, old, new, line_end):
    document = Document(NOTE.replace("\n", line_end))
    found = passages(document.lines)
    quoting = [passage_around(found, span) for span in find_quote(document.lines, quote)]
    edits = replaced(document, min(quoting, key=lambda passage: passage.form == "description"), text)
    assert document.edited(edits) == NOTE.replace(old, new).replace("\n", line_end)


def test_a_long_item_keeps_its_bullet_when_its_first_sentence_goes():
    rest = "Then " + "wait " * 70 + "a while."
    document = Document(f"- Stop.\n  {rest}\n")
    assert document.edited(replaced(document, passages(document.lines)[0], "")) == f"- {rest}\n"


def test_a_quote_is_found_wherever_it_stands_and_nowhere_else():
    lines = ["use npm, or use", "  npm ci"]
    assert [span_replaced(lines, span, "X").lines for span in find_quote(lines, "use npm")] == [
        ["X, or use"],
        ["use npm, or X ci"],
    ]
    assert not list(find_quote(lines, " ")) + list(find_quote(lines, "use pnpm"))


def test_a_section_holds_its_subsections_and_a_repeated_slug_is_numbered():
    found = [(s.slug, s.start, s.own_end, s.end) for s in sections(Document(NOTE).lines)]
    assert found == [("deploys", 3, 8, 23), ("steps", 8, 19, 19), ("steps-1", 20, 23, 23)]


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("## 2026-03-04: Retries — v1.2 ##", "2026-03-04-retries--v12"),
        ("# The `__init__` of [my_app](a.md) is _slow_", "the-__init__-of-my_app-is-slow"),
        ("### 🚀 Größe & 部署", "-größe--部署"),
    ],
)
def test_slugs_are_githubs(heading, slug):
    assert heading_slug(heading) == slug


def test_a_quote_is_found_after_a_longer_word_that_holds_it():
    assert [span.column for span in find_quote(["xxxxx xx 调用xx"], "xx")] == [6, 11]
