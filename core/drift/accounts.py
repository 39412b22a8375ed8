"""Telling an undated account of finished work by the way that it is written."""

import re
from collections.abc import Sequence

from memdesk.core.markdown.passages import Passage
from memdesk.core.markdown.prose import Form
from memdesk.core.patterns import compile_late

_PAST_TENSE = compile_late(
    r"\b(?:was|were|had|did|didn't|wasn't|turned out|landed|shipped|found|caught|broke|ran|took"
    r"|wrote|went|rewrote|built|began|threw|became|got"
    r"|root cause|(?:I|we|it|they|this|that|which|then|and|but) (?:\w+ly )?[a-z]{2,}[a-df-z]ed(?! "
    r"(?:by|to|as|in)\b))\b"
    r"|^\W*+(?:Add|Fix|Remov|Creat|Implement|Updat|Refactor|Mov|Renam|Replac|Extract|Verifi|Review|Chang|Confirm"
    r"|Complet|Delet|Resolv|Migrat|Wir|Merg|Abandon)ed\b"
    r"|^\W*+(?:Implement|Agreg|Cre|Cri|A[ct]++ualiz|Adicion|Elimin)ad[oa]s?\b"
    r"|` [a-z]{2,}[a-df-z]ed(?! (?:by|to|as|in|for|with"
    r"|from|on|at)\b)\b|ました|了[。，]|했|完了|已完成"
)
# What ties a text to one piece of work: a day, a pull request, a commit, a round.
_OCCASION = compile_late(
    r"\b20\d\d-[01]\d-[0-3]\d\b|\b(?:PR|MR) ?#?\d|\b(?=\d*+[a-f])(?=[a-f]*+\d)[\da-f]{7,10}\b"
    r"|\b(?:phase|task|round|sprint|milestone|session|story|wave|cycle) [A-Z]?\d",
    re.I,
)
_OPENING = 4


def tells_of_work(own: Sequence[Passage]) -> bool:
    """It opens in the past tense, or has some of it. Half of what such a note cites was only true then."""
    sentences = _sentences(own)
    past = [bool(_PAST_TENSE.search(sentence)) for sentence in sentences]
    return any(past[:1]) or 20 * sum(past) >= max(len(past), 21)


def reads_as_account(own: Sequence[Passage]) -> bool:
    """Much of it is in the past tense, or some is and it opens with the occasion."""
    sentences = _sentences(own)
    past = sum(bool(_PAST_TENSE.search(sentence)) for sentence in sentences)
    occasion = any(_OCCASION.search(passage.text) for passage in own[:_OPENING])
    return past >= 2 and past >= len(sentences) * (0.1 if occasion else 0.3)


def _sentences(own: Sequence[Passage]) -> list[str]:
    return [passage.text for passage in own if passage.form not in (Form.CODE, Form.HEADING)]
