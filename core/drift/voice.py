"""Telling a statement about the code from a plan, an example, a denial, or talk of another project."""

import re
from collections.abc import Sequence

from memdesk.core.past import name_words
from memdesk.core.patterns import compile_late

_NEAR, _CLOSE = 120, 50
_PLAN = (
    r"will|would|could|might|may|plan(?:s|ned|ning)?|propos\w+|todo|tbd|future|later|eventually|consider\w*"
    r"|upcoming|roadmap|next steps?|(?:suggest|recommend)\w*+(?! command)|optional(?:ly)?|ideas?"
    r"|candidates?|alternatives?"
    r"|migrat(?:e|ing)|upgrad(?:e|ing)|switch(?:ing)? to|evaluat\w+|pending|to be|to (?:add|create|implement)"
    r"|futuro|planejad\w+|pendiente"
)
_EXAMPLE = (
    r"e\.g|eg|examples?|for instance|such as|like|samples?|templates?|hypothetical|say|ex|exemplos?|ejemplos?"
)
_DENIAL = (
    r"no|not|never|non|nor|\w+n['’]t|cannot|avoid\w*|instead of|rather than|without|unlike|over|vs|versus"
    r"|bad|wrong|incorrect|forbidden|banned|anti-?patterns?|deprecated|legacy|obsolete|missing|absent|lacks?"
    r"|rejected|não|nunca|nicht|kein\w*|pas|jamais|не"
)
_ELSEWHERE = (
    r"upstream|downstream|their|consumers?|(?:an)?other (?:repo|project)\w*"
    r"|user['’]?s['’]? (?:repo|project)\w*"
    r"|(?:sibling|separate|external|target|reference|parent|host|client|generated) (?:repo|project|app)\w*"
)
_OUTPUT = (
    r"generate[sd]?|outputs?|writes|creates?|saves?|produces|emits|(?:written|saved) (?:to|as)|artifacts"
)
_IN_OTHER_SCRIPTS = (
    r"❌|🚫|✗|⛔|\[ \]|例|予定|将来|今後|検討|計画|计划|未来|建议|如果"
    r"|不要|不用|不是|禁止|避免|예:|예시|예정|금지|권장|推奨|推荐|待(?:添加|决|定|办|实现)|考虑|升级|[(（，]\s*+如"
)


def _words(*kinds: str, also: str = _IN_OTHER_SCRIPTS) -> re.Pattern[str]:
    return compile_late(rf"(?<![\w./@-])(?:{'|'.join(kinds)})(?![\w/]|[.-]\w)|{also}", re.I)


_BEFORE = _words(_PLAN, _EXAMPLE, _DENIAL, _ELSEWHERE)
_AFTER = _words(
    r"planned|proposed|todo|tbd|future|later|optional|(?<=\()new|to be|will be|would|pending|not yet"
    r"|when added"
    r"|if (?:it |one |they )?(?:exists?|present|available|needed|any|applicable|configured|used|using)"
    r"|(?:is|are|does|was|has)(?: not|n['’]t)|not (?:used|installed|present|in use)|deprecated|missing"
    r"|or (?:similar|equivalent)|git-?ignored|untracked|not (?:committed|tracked)|upstream"
    r"|in (?:the )?(?!this )[\w-]++ repo\w*+",
    also=rf"{_IN_OTHER_SCRIPTS}|ない|なし|不存在",
)
_OPENING = _words(_PLAN, _EXAMPLE, _ELSEWHERE, "bad|wrong|incorrect|avoid|never|don['’]t|do not")
_HEADING = _words(
    _PLAN,
    _EXAMPLE,
    _ELSEWHERE,
    r"good|bad|wrong|avoid|don['’]ts?|anti-?patterns?|deprecated|legacy|rejected|missing|migration"
    r"|forbidden|banned|prohibited|phase \d\w*",
    r"backlog|wish ?list|remaining|left to|not (?:yet|used|using|in)|target|naming",
)
_NOT_THERE_YET = _words("if|unless|once|whether|either|add(?:ing)?|new|creat(?:e|ing)|install")
_PLAN_NAME = compile_late(
    r"\b(?:plans?|planning|roadmap|proposals?|summary|todos?|backlog|ideas?|prd)\b|\w (?:analysis"
    r"|investigation|findings)$",
    re.I,
)
_ASIDE = _words(
    r"e\.g|examples?|for instance|will|would|planned|propos\w+|todo|roadmap|future",
    _ELSEWHERE,
    also=r"例[:：如えば]|示例|予定|计划|\[ \]",
)
_FORBIDS = _words(
    r"never|nunca|ne pas|don['’]t|do not|not(?=\W*+$)|avoid|instead of|rather than", also="❌|不要|禁止|금지"
)
_OCCASION = compile_late(
    r"#\d\d|^\W*+v\d++\.\d|\b(?:notes on|output format|report format|templates?|implemented|completed)\b"
    r"|\bto (?:delete|remove|update|create|add|modify|do)\W*+$|\w \w++ (?:review|audit)\W*+(?:\(.*)?$",
    re.I,
)
_DENIES = _words(r"no|not|never|none|nor|\w+n['’]t|cannot|without", also="❌|不要|禁止|금지")
_SETS_APART = compile_late(
    r"(?<![\w./@-])(?:no|zero|without|(?:un)?like|similar to|same as)(?: [\w-]++){0,2}[\s*_(]*+$"
    r"|如[\s:：]*+$",
    re.I,
)
_MAKES = _words(_OUTPUT, also="生成|出力|输出|생성")
_CODE = compile_late(r"`[^`]*+`|\]\([^()]*+\)")


def asserts(before: str, after: str, openings: Sequence[str], headings: Sequence[str]) -> bool:
    """`before` and `after` are the rest of the sentence, and `openings` the lines that introduce it."""
    before, after = _prose(before, after)
    return not (
        _BEFORE.search(before, max(len(before) - _NEAR, 0))
        or _AFTER.search(after[:_CLOSE])
        or any(_OPENING.search(_CODE.sub("", line)[-_NEAR:]) for line in openings)
        or any(map(_HEADING.search, headings))
    )


def may_be_new(before: str, surroundings: str) -> bool:
    """Whether a file, name or library may be one that the reader is to add."""
    return bool(_NOT_THERE_YET.search(_prose(before, "")[0][-_NEAR:] + "\n" + _CODE.sub("", surroundings)))


def is_output(before: str, after: str, surroundings: str) -> bool:
    """Whether a file is spoken of as something that a program makes."""
    before, after = _prose(before, after)
    made = re.match(r"\W*+(?:is |are )?(?:auto-?)?(?:generated|output|created|written)\b", after, re.I)
    return bool(made or _MAKES.search(before[-_CLOSE:]) or _MAKES.search(surroundings))


def is_aside(before: str) -> bool:
    """Whether the words just before something make it an example, a plan or another project's."""
    return bool(_ASIDE.search(_prose(before, "")[0][-_CLOSE:]))


def is_of_an_occasion(heading: str) -> bool:
    """Whether it opens notes on one piece of work, or a sample of what to write."""
    return bool(_OCCASION.search(heading))


def forbids(before: str) -> bool:
    """A rule against using something stays true when that is gone."""
    return bool(_FORBIDS.search(_prose(before, "")[0][-_CLOSE:]))


def denies(before: str) -> bool:
    """What is denied of a thing stays true when it is gone."""
    return bool(_DENIES.search(_prose(before, "")[0]))


def sets_apart(before: str) -> bool:
    """Whether the last words before something deny it, or only compare with it."""
    return bool(_SETS_APART.search(_prose(before, "")[0][-_CLOSE:]))


def is_plan(file: str) -> bool:
    return bool(_PLAN_NAME.search(name_words(file)))


def _prose(before: str, after: str) -> tuple[str, str]:
    """Without what stands in backticks, the citation's own included."""
    if before.count("`") % 2:
        before, after = before.rpartition("`")[0], after.partition("`")[2]
    return _CODE.sub("", before), _CODE.sub("", after)
