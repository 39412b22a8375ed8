import pytest

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import find_quote
from memdesk.core.rewording import places_of, quote_replaced


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Port is 80", "Port is 8080."),
        ("80 is the port", "8080 is the port"),
        ("Python 3", "Python 3.11"),
        ("11 or later", "3.11 or later"),
        ("at most 10", "at most 10,000 rows"),
        ("at most 10", "at most 10%"),
        ("npm test", "Run pnpm test"),
        ("npm test", "Run `npm test:unit`"),
        ("Set MAX", "Set MAX_ROWS"),
        ("Use react", "Use react-dom"),
        ("You can", "You can't push"),
        ("Written in C", "Written in C++"),
        ("5 degrees", "at -5 degrees"),
        ("env is read", "Only .env is read"),
        ("It is now here", "It is nowhere"),
        ("Le café", "Le caféier"),
    ],
)
def test_words_are_not_found_inside_longer_ones(quote, text):
    assert not list(find_quote([text], quote))


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Port is 80", "- Port is 80."),
        ("Port is 80", "> Port is\n> 80, as ever"),
        ("Port is 80", "**Port is 80**: keep it"),
        ("Port is 80", "_Port is 80_"),
        ("npm test", "Run `npm  test` (first)"),
        ("a = 1", "a=1"),
        ("app.py", "See src/app.py"),
        ("端口是80", "服务端口是80号"),
        ("80 80", "8080 80 80"),
        ("Port is 80", "Port is 8080 here, and Port is 80 there"),
    ],
)
def test_whole_words_are_found_once_whatever_stands_around_them(quote, text):
    assert len(list(find_quote(text.split("\n"), quote))) == 1


def test_in_a_description_the_whole_word_is_the_one_replaced():
    document = Document("---\ndescription: Port 8080 outside, Port 80 inside\n---\nBody\n")
    (span,) = places_of(document, "Port 80")
    assert "Port 8080 outside, Port 81 inside" in document.edited(quote_replaced(document, span, "Port 81"))
