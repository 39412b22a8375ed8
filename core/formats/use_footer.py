"""The comment at the foot of a note that counts its use. It is no part of what the note says."""

import re
from collections.abc import Sequence

from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.patterns import compile_late

_FOOTER = compile_late(r"\s*<!--\s*(?:last_used|uses|tier)\s*:[^<>]*-->\s*", re.I)


def use_footer_line(lines: Sequence[str]) -> int | None:
    """Counted from 0. An agent may have written on below it; one in fenced code is an example."""
    found = [n for n, line in enumerate(lines) if "<!--" in line and _FOOTER.fullmatch(line)]
    fenced = fenced_lines(lines) if found else set()
    return next((number for number in reversed(found) if number not in fenced), None)
