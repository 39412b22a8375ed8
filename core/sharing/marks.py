"""Which marks a team shares: dismissals, confirmations and proofs. Snoozes, flags and such are private."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from memdesk.core import dismissal
from memdesk.core.audit.claim_marks import CLAIM, decode_claim
from memdesk.core.dismissal import Dismissal
from memdesk.core.errors import Malformed

SHARED_KINDS = (dismissal.KIND, CLAIM)
_KEPT_BOTH = "conflict-dismissed"


def is_shareable(kind: str, value: str) -> bool:
    return kind == CLAIM or (kind == dismissal.KIND and Dismissal.decode(value).how != dismissal.SNOOZED)


def check_mark_file(data: dict[str, Any]) -> None:
    """0.2.0 had a kind of its own for a dismissed pair, which becomes an ordinary dismissal here."""
    if data["kind"] == _KEPT_BOTH:
        [mark] = Dismissal().marks(f"conflict:{data['key'].replace(' ', '-')}", [data["path"]])
        data.update(kind=mark.kind, key=mark.key, value=data["value"] and mark.value)
    check_mark(data["kind"], data["value"])


def check_mark(kind: str, value: str | None) -> None:
    if kind not in SHARED_KINDS:
        raise Malformed("marks of this kind are not shared")
    if kind == CLAIM and value is not None:
        decode_claim(value)
    if kind == dismissal.KIND and value is not None:
        with suppress(ValueError, TypeError, RecursionError):
            match Dismissal.decode(value):
                case (dismissal.DISMISSED | dismissal.CONFIRMED, str(), str() | None, int() | None, str()):
                    return
        raise Malformed("value is no dismissal or confirmation")


def combined(kind: str, own: Mapping[str, str], shared: Mapping[str, str], now: datetime) -> dict[str, str]:
    """One's own mark comes first, unless it is a snooze that has run out."""

    def over(value: str) -> bool:
        until = Dismissal.decode(value).until if kind == dismissal.KIND else None
        return until is not None and until <= f"{now.astimezone(UTC):%Y-%m-%d}"

    return {**shared, **{key: value for key, value in own.items() if not (key in shared and over(value))}}
