"""A decision that an agent records in one call. Its files are the last line of its summary."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from memdesk.core.errors import Refused
from memdesk.core.moment import second_of
from memdesk.core.patterns import compile_late
from memdesk.core.text import digest, has_control
from memdesk.core.timeline.form import own_source
from memdesk.core.timeline.model import Entry, EntryStatus, Source

_FILES = compile_late(r"^Files: (.+)", re.M)


def proposed(title: str, summary: str, files: Sequence[str], now: datetime) -> tuple[Entry, Source]:
    """The entry has no id yet. Its summary is its source."""
    if not summary.strip():
        raise Refused("summary: say what was decided and why")
    if odd := [file for file in files if "`" in file or has_control(file)]:
        raise Refused(f"files: {odd[0]!r} holds a backtick or a control character")
    listed = ", ".join(f"`{file}`" for file in dict.fromkeys(files))
    summary = summary.strip() + f"\n\nFiles: {listed}" * bool(files)
    source = replace(own_source(summary, now, "an agent, over MCP"), id=f"agent:{digest(summary, 12)}")
    moment = second_of(now)
    entry = Entry("", title.strip(), summary, moment.start * 1000, EntryStatus.PROPOSED, (source.id,))
    return replace(entry, occurred_text=str(moment)), source


def listed_files(summary: str) -> list[str]:
    """They count even before they exist."""
    return [name.rstrip("/") for line in _FILES.findall(summary) for name in re.findall("`([^`]+)`", line)]
