"""A checked claim as it is stored and shared: a mark on its memory file."""

import json
from contextlib import suppress
from typing import NamedTuple

from memdesk.core.errors import Malformed
from memdesk.core.text import digest, is_utf8

CLAIM, REASON = "claim", "claim-reason"
"""Kinds of mark. A reason is never shared, since the model may have read private files too."""
QUOTE, ABSENT, COUNT = "quote", "absent", "count"


class Proof(NamedTuple):
    """`how` says what is so of the `words`: they are a QUOTE of `path`, are ABSENT, or stand on COUNT lines.

    `path` is from the top of the repository, and limits a search if it is not empty. A quote's `times` is
    how often it stood outside comments.
    """

    how: str
    words: str
    path: str = ""
    times: int = 0


class Claim(NamedTuple):
    """`wording` is the digest of the passage of `quote`. `old` and `new` are the fix, unless `old` is empty.

    `path` is the memory file, from the top of the repository. For a file outside it, which other projects
    may show too, `project` says whose code was read.
    """

    path: str
    project: str
    quote: str
    wording: str
    holds: bool
    reason: str
    subject: str
    old: str
    new: str
    proof: Proof

    @property
    def key(self) -> str:
        return digest("\n".join((self.path, self.project, self.wording, self.quote)), 16)

    def encoded(self) -> str:
        return json.dumps(self._asdict() | {"proof": self.proof._asdict()}, ensure_ascii=False)


def decode_claim(value: str) -> Claim:
    """It may come from a teammate's clone. Raises Malformed."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        fields = json.loads(value)
        claim = Claim(**fields | {"proof": Proof(**fields["proof"])})
        *texts, holds, times = (*claim[:4], *claim[5:-1], *claim.proof[:-1], claim.holds, claim.proof.times)
        typed = type(holds) is bool and type(times) is int and all(type(text) is str for text in texts)
        if typed and is_utf8("".join(map(str, texts))) and claim.proof.how in (QUOTE, ABSENT, COUNT):
            return claim
    raise Malformed("value is no checked claim")
