"""Where the lines of an earlier text stand in a later one."""

from bisect import bisect_right
from collections.abc import Sequence

from memdesk.core.diff import opcodes


class Alignment:
    def __init__(self, earlier: Sequence[str], later: Sequence[str]) -> None:
        self._earlier, self._later = earlier, later
        found = opcodes(earlier, later)
        self._runs = [op for op in found if op[2] > op[1]]
        self._starts = [op[1] for op in self._runs]
        self.kept = {i1 + n: j1 + n for tag, i1, i2, j1, _ in found if tag == "equal" for n in range(i2 - i1)}
        self._inserted: dict[str, list[int]] = {}
        for tag, _, _, j1, j2 in found:
            if tag != "equal":
                for line in range(j1, j2):
                    self._inserted.setdefault(later[line], []).append(line)

    def gap(self, line: int) -> int:
        """Where something that stood just before this line belongs now."""
        if line == 0:
            return 0
        _, i1, i2, j1, j2 = self._runs[bisect_right(self._starts, line - 1) - 1]
        return j2 if line == i2 else min(j1 + line - i1, j2)

    def span(self, start: int, end: int) -> int | None:
        """Where these lines begin now, if they still stand together, in place or moved."""
        lines = self._earlier[start:end]
        # Blank lines are all alike, so a diff may have paired them with others.
        anchor = next((n for n in range(start, end) if self._earlier[n].strip()), start)
        if anchor in self.kept and self._stands(lines, self.kept[anchor] - (anchor - start)):
            return self.kept[anchor] - (anchor - start)
        return self.find_inserted(lines)

    def find_inserted(self, lines: Sequence[str]) -> int | None:
        """Where these lines begin, if they are new to their place in the later text."""
        for offset, line in enumerate(lines):
            if line.strip():
                starts = (found - offset for found in self._inserted.get(line, ()))
                return next((start for start in starts if self._stands(lines, start)), None)
        return None

    def _stands(self, lines: Sequence[str], start: int) -> bool:
        return start >= 0 and list(self._later[start : start + len(lines)]) == list(lines)
