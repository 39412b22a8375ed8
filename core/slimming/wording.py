"""The few words that slimming writes itself: the line left behind, a skill's description, and the preview."""

import re
from collections.abc import Iterable, Mapping, Sequence

from memdesk.core.formats.layouts import NAMES
from memdesk.core.markdown.units import Unit
from memdesk.core.memory import stem
from memdesk.core.patterns import compile_late
from memdesk.core.slimming.model import Offer, Start, Way
from memdesk.core.slimming.pieces import Piece, label_of
from memdesk.core.text import clip, slug, squeeze

POINTER = re.compile(r"Read `[^`]++` when (?:this|it) applies")
"""Finds a line that was left behind, which a later slimming leaves alone."""
GAP = "[…]"
"""Stands between two passages that were not neighbours, or "it" in the second would mean the wrong thing."""
_BY_POSITION = compile_late(r"\b(?:above|below)\b(?! (?:[\d~$`]|(?:the|an?|all)\b))", re.I)
_TOPICS_LENGTH = 200
_ASIDE = compile_late(r"\s*\(.*")
_NAME_WORDS = 6
_FILLERS = ("the", "a", "an", "any", "that", "of", "to", "for", "and", "or", "is", "are", "in", "with")


def file_name(piece: Piece) -> str:
    """A skill's name must be ASCII, so a title without any gives a hash."""
    title = stem(piece.path).removesuffix(".mdc") if piece.whole_file else piece.title
    words = slug(
        re.split(r"[:,] | [—–-] ", _short(title))[0].lstrip("0123456789. "), 20, ascii_only=True
    ).split("-")
    telling = [word for word in words if word not in _FILLERS] if len(words) > _NAME_WORDS else words
    return "-".join((telling or words)[:_NAME_WORDS])


def lines_left(
    lines: Sequence[str],
    piece: Piece,
    leaving: Mapping[Unit, Sequence[str]],
    target: str,
    folders: Sequence[str],
) -> list[str]:
    """The rules that stay, and the line that leads to the rest."""
    where = " or ".join(f"`{folder}/`" for folder in folders)
    when = f"when this applies, and before working in {where}" if folders else "when this applies"
    if piece.label:
        rules = (
            rule.removeprefix(piece.label[piece.label.index("**") :])
            for own in leaving.values()
            for rule in own
        )
        bullet = "  - " if piece.label[1] == " " else "- "
        said = [bullet + words for rule in rules if (words := rule.lstrip(" :.—–"))]
        return [f"{piece.label}{'' if piece.label[-3] in '.:' else ':'} Read `{target}` {when}.", *said]
    said = [f"- {_labelled(rule, lines, unit)}" for unit, own in leaving.items() for rule in own]
    topics = _topics(lines, piece, leaving)
    pointer = f"Read `{target}` {when}." + (f" It covers: {topics}." if topics else "")
    return [pointer, *[""] * bool(said), *said]


def origin_lines(moved: Sequence[str], path: str) -> list[str]:
    """For the end of a new file, whose "see above" may mean what stayed behind."""
    if not any(map(_BY_POSITION.search, moved)):
        return []
    return ["", f'This text came from `{path}`, so "above" and "below" may mean other parts of that file.']


def _labelled(rule: str, lines: Sequence[str], unit: Unit) -> str:
    """By the bold opening of its own item, or else by that of its lead-in."""
    own = (each for each in unit.blocks if squeeze(rule) in squeeze(" ".join(lines[each.start : each.end])))
    label = _short(label_of(lines[next(own, unit).start]) or label_of(lines[unit.start]))
    return f"{label}: {rule}" if label and label not in rule and len(label) <= 60 else rule


def skill_description(lines: Sequence[str], piece: Piece, units: Iterable[Unit]) -> str:
    topics = _topics(lines, piece, units)
    title = re.sub(r"[`<>]", "", piece.title)
    return f"{title}: how it is done in this project{f' ({topics})' if topics else ''}."


def _topics(lines: Sequence[str], piece: Piece, units: Iterable[Unit]) -> str:
    """The subheadings or bold openings of what leaves, which tell the agent when it applies."""
    trails = {unit: unit.blocks[0].headings for unit in units}
    below = (own[own.index(piece.title) + 1 :] if piece.title in own else own for own in trails.values())
    names = [own[0] for own in below if own] or [label_of(lines[unit.start]) for unit in trails]
    topics = ""
    for name in filter(None, dict.fromkeys(map(_short, names))):
        if len(topics) + len(name) <= _TOPICS_LENGTH and "@" not in name and "](" not in name:
            topics += f"; {name}"
    return topics[2:]


def _short(title: str) -> str:
    """Without a closing aside."""
    short = _ASIDE.sub("", title).strip()
    return short if short and not short.count("`") % 2 else title


def account(offer: Offer, start: Start) -> str:
    """Where the words go, and when each agent that loaded them will have them."""
    piece, agent = offer.piece, start.context.agent
    what = f'{piece.path}: "{clip(piece.title, 50)}" (-{offer.saves:,})'
    if offer.way is Way.DROP:
        return f"{what} loses what {offer.target} also says"
    own = {
        Way.SCOPE: f"loads it on reading a file in {' or '.join(f'{folder}/' for folder in offer.folders)}",
        Way.SKILL: "loads it when a task fits the skill",
    }
    whens = [f"{NAMES[agent]} {own[offer.way]}"] if offer.way in own else []
    if led := [NAMES.get(name, name) for name in start.readers[piece.path] if name != agent or not whens]:
        names = " and ".join(filter(None, (", ".join(led[:-1]), led[-1])))
        whens.append(f"{names} read{'s' * (len(led) == 1)} it when the line left behind applies")
    place = "is no longer imported" if offer.way is Way.LINK else f"goes to {offer.target}"
    place = "gets a header" if offer.way is Way.SCOPE and not offer.units else place
    return f"{what} {place}; {'; '.join(whens)}"
