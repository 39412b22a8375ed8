"""Where a sentence divides into clauses."""

from memdesk.core.conflicts.vocabulary import Token, Vocabulary, near

_STARTS_CLAUSE = ("pronoun", "speaker", "negation", "light", "past", "contrast", "example", "and")


def runs(tokens: list[Token], words: Vocabulary) -> list[list[Token]]:
    """The main clause comes first; one in brackets follows the clause that it interrupts."""
    found: list[list[Token]] = [[]]
    run, outer, preferring = found[0], None, False
    for at, token in enumerate(tokens):
        role = token.role
        if not role:
            run.append(token)
            continue
        after = near(tokens, at + 1)
        preferring |= token.stem in ("prefer", "keep")
        if role == "over" and preferring:
            token, role = Token(token.text, role="contrast"), "contrast"
        if role == "close":
            run, outer = run if outer is None else outer, None
        elif role in ("open", "break", "contrast", "without", "example") or (
            _joins(token, after, run, words) and not _names_it(tokens[at + 1 : at + 4])
        ):
            outer = run if role == "open" and outer is None else outer
            run = [token]
            found.append(run)
        else:
            run.append(token)
    return found


def _names_it(following: list[Token]) -> bool:
    """As in "`trunk`, which is the default branch"."""
    return [token.text for token in following] in (["which", "is", "the"], ["which", "is", "our"])


def _joins(token: Token, after: Token, run: list[Token], words: Vocabulary) -> bool:
    """Whether this comma, colon or "and" starts a clause, as opposed to an item or the main part."""
    if token.role not in ("comma", "and", "colon") or not run:
        return False
    if run[0].role in ("condition", "preposition", "purpose") and all(t.role != "comma" for t in run):
        return False
    if token.role == "colon":
        return any(t.role in ("light", "past", "negation") or t.text.startswith("is ") for t in run[:-1]) or (
            run[-1].text.startswith("is ")
        )
    if token.role == "comma" and after.role == "light":
        return False
    verb = after.term in words.verbs and token.role == "and" and after.text.endswith(("s", "ed"))
    return after.role in _STARTS_CLAUSE or verb or (token.role == "comma" and after.text == "the")
