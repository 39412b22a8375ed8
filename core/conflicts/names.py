"""Finds proper names: of people, and of products that choices.toml does not list."""

from collections.abc import Sequence
from dataclasses import replace

from memdesk.core.conflicts.vocabulary import NAME, Token, Value, Vocabulary

_OPENS_PHRASE = ("break", "colon")


def with_names(tokens: list[Token], words: Vocabulary) -> list[Token]:
    """A capitalised word that is nothing else is a name: a person's, if the sentence gives out a duty."""
    duty = any(token.term in words.duties or token.text == "maintained" for token in tokens)
    result = list(tokens)
    for at, token in enumerate(tokens):
        if not token.term or token.values or token.scopes or token.role or token.term in words.duties:
            continue
        if token.term not in words.weak and _is_name(tokens, at, words):
            family = "person" if duty and token.text.istitle() else "name"
            result[at] = replace(token, values=(Value(NAME, family, token.term),))
    return result


def _is_name(tokens: Sequence[Token], at: int, words: Vocabulary) -> bool:
    text = tokens[at].text
    if text.isupper():
        return len(text) > 2 and text.lower() not in words.acronyms
    if text[1:] != text[1:].lower():
        return not text.removesuffix("s").isupper()
    if not text[0].isupper():
        return False
    return _acts(tokens[at:], words) if at == 0 or tokens[at - 1].role in _OPENS_PHRASE else True


def _acts(tokens: Sequence[Token], words: Vocabulary) -> bool:
    """Whether an opening word does something: "Ana owns", "Typst renders the", not "Billing is owned"."""
    if tokens[0].term in words.verbs or tokens[0].text.endswith(("ing", "ed")):
        return False
    rest = [token for token in tokens[1:5] if not token.text.istitle() and token.text != "now"]
    if len(rest) < 2:
        return False
    verb, after = rest[:2]
    if verb.term in words.duties:
        return verb.text.split()[0].endswith("s") and not verb.text.endswith("ers")
    if verb.text == "is":
        return after.text in ("our", "the") or after.term in words.duties
    takes_object = after.text in ("the", "all", "every", "our", "each")
    return takes_object and verb.text.endswith("s") and verb.text not in ("has", "was", "needs")
