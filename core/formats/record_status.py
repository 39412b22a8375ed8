"""The status and date of a decision, in the spellings that records use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import NamedTuple

from memdesk.core.markdown.blocks import fenced_lines
from memdesk.core.markdown.links import WIKI_LINK, first_link, wiki_name
from memdesk.core.memory import Memory, Stamp, Status, beside, stem
from memdesk.core.moment_parser import parse_leading_moment
from memdesk.core.patterns import compile_late

_BODY_BEGINS = compile_late(r" *#{2,6}[\s*\d.]*+(?:context|decision(?! \d)|considered|consequences)", re.I)
_UNDERLINE = compile_late(r" {0,3}(?:-{2,}|={2,})\s*")
_TABLE_RULE = compile_late(r"[\s|:]*+-[\s:-]*+\|[\s|:-]*+")
_CELL = compile_late(r"(?:[^|\\]|\\.)++")
_NEW_STATEMENT = compile_late(
    r"\s*+(?:$|[-*+] |\d+[.)] |[|`~]|<!--|[-=*_]{3}|[>\s*_]*+\w[\w -]{0,30}+[*_]*+:(?!/))"
)
_STRUCK = compile_late(r"~~[^~]*+~~|<(del|s|strike)>[^<]*+</\1>", re.I)
_VERDICT = compile_late(
    r"(?:(?:now|later|partly|partially) )?"
    r"(?:super[sc]ee?ded|deprecated|rejected|withdrawn|reverted|obsolete|accepted)\b",
    re.I,
)
_UNFILLED = compile_late(r"(?::|\bby)\W*+(?:none|n/?a|nothing|tbd)?\W*+$", re.I)
# In the middle of a status the word must open a clause and lack an object: "(superseded 7)" is of another.
_SUPERSEDED = compile_late(
    r"(?:^\W*+|(?:[.;,(:—–→-]|\b(?:accepted|now|later|since|then|but|but (?:has been|is|was)))[\s*_]*+"
    r"(?=\w++[\s*_]*+(?:[^\w\s\[#]|by|see|on|$)))"
    r"(?:super[sc]ee?ded|replaced(?=[\s*_]*+by))(?![a-z]|[\s*_(]*+(?:in part|partly|partially))(.*)",
    re.I | re.M,
)
_DROPPED = compile_late(
    r"\W*+(?:rejected|deprecated|withdrawn|archived)\b(?! in part| partly| partially)", re.I
)
_NUMBER = compile_late(
    r"(?:\b(?:by|see|adr|record|decision)[\s:_-]*+|^\W*+)[\[#`]?0*(\d{1,9})\b(?![-./]\d)", re.I
)
# A date, 0002a and 2.1 are not the number 2.
_OWN_NUMBER = compile_late(r"(?:adr[-_ ]?)?0*(\d{1,5})(?![\da-z]|\.\d|[-_]\d\d[-_]\d)", re.I)
_STATUS_WORD = compile_late(
    r"\W*+(?:accepted|approved|adopted|decided|implemented|active|propos|pending|draft|on hold"
    r"|super[sc]ee?ded|replaced|deprecated|rejected|withdrawn|reverted|obsolete|archived)",
    re.I,
)
_FILE_NAME = compile_late(r"(?<![\w./-])[\w./-]+?\.md\b")


class Labelled(NamedTuple):
    """Line `number` is `lead + value + tail`."""

    number: int
    lead: str
    value: str
    tail: str = ""


def labelled(lines: Sequence[str], first: int, label: str) -> Labelled | None:
    """A value under `## Label`, or above the body: after `Label:` (plain, bold or listed), or in a table."""
    fenced = fenced_lines(lines)
    pattern = re.compile(rf"([\s|#>*_+-]*+{label}[\s*_]*+[:|][\s*_|]*+)([^|]*+)(.*)", re.I)
    in_preamble = True
    for number in range(first, len(lines)):
        line = lines[number]
        in_preamble = in_preamble and not _BODY_BEGINS.match(line)
        if number in fenced or label not in line.lower():
            continue
        if in_preamble and (cell := _in_column(lines, number, label)):
            if "|" in "".join(lines[number + 3 : number + 4]):
                continue  # several rows are about other things, such as the criteria for going ahead
            return cell
        found = pattern.match(line) if in_preamble else None
        if found and found[2]:
            # In `**Status: Accepted**` the closing stars are no part of the value.
            value = found[2].rstrip().removesuffix("**" if found[1].count("**") % 2 else "")
            return Labelled(number, found[1], value, line[found.end(1) + len(value) :])
        height = _heading_height(lines, number)
        if line.strip("#*_: \t").lower() == label and (height or in_preamble):
            below = next((n for n in range(number + max(height, 1), len(lines)) if lines[n].strip()), None)
            # Under a heading with hashes, dashes below the value are more likely a rule.
            if below is not None and not 0 < _heading_height(lines, below) <= max(height, 1):
                in_table = labelled(lines[: below + 4], below, label) if "|" in lines[below] else None
                if in_table or not _TABLE_RULE.fullmatch("".join(lines[below + 1 : below + 2])):
                    return in_table or Labelled(below, "", lines[below])
    return None


def _in_column(lines: Sequence[str], number: int, label: str) -> Labelled | None:
    """The cell under a column of that name. A first row of `| Status | Accepted |` names no columns."""
    if number + 2 >= len(lines) or not _TABLE_RULE.fullmatch(lines[number + 1]):
        return None
    names = [cell.strip(" *_:").lower() for cell in _CELL.findall(lines[number].strip())]
    row = lines[number + 2]
    cells = [
        cell for cell in _CELL.finditer(row) if cell[0].strip() or 0 < cell.start() < cell.end() < len(row)
    ]
    if label not in names[: len(cells)] or (
        len(names) == 2 and re.search(r"\d|ed\b(?<!ated)|draft", names[1])
    ):
        return None
    cell = cells[names.index(label)]
    start = cell.end() - len(cell[0].lstrip())
    return Labelled(number + 2, row[:start], cell[0].strip(), row[start + len(cell[0].strip()) :])


def _heading_height(lines: Sequence[str], number: int) -> int:
    """1 for a heading with hashes, 2 for an underlined one, 0 for any other line."""
    if lines[number].lstrip().startswith("#"):
        return 1
    return 2 if lines[number].strip() and _UNDERLINE.fullmatch("".join(lines[number + 1 : number + 2])) else 0


def _status_text(lines: Sequence[str], first: int) -> str:
    """The status however it is wrapped, and on lines of their own any verdicts that were added below it."""
    if not (found := labelled(lines, first, "status")):
        return ""
    if "|" in found.lead and not _STATUS_WORD.match(standing(found.value)):
        return ""  # tables have a Status column for many things
    statements = [[_plain(found.value)]]
    for number in range(found.number + 1, len(lines)):
        if _heading_height(lines, number):
            break
        line, last = lines[number], statements[-1][-1]
        awaited = last.lower().endswith((" by", " by:")) and (first_link(line) or _NUMBER.match(_plain(line)))
        if awaited or (lines[number - 1].strip() and not _NEW_STATEMENT.match(line)):
            statements[-1].append(_plain(line))
        elif line.strip():
            statements.append([_plain(line.strip(" |").replace("|", ":", 1)).rstrip("| ")])
    status, *below = (" ".join(parts) for parts in statements)
    # A template's `Superseded by: none` is no verdict.
    return "\n".join(
        [status, *(line for line in below if _VERDICT.match(line) and not _UNFILLED.search(line))]
    )


def standing(status: str) -> str:
    """Without the words that were struck out."""
    return _STRUCK.sub("", status).strip()


def _plain(value: str) -> str:
    return value.partition("<!--")[0].replace("**", "").strip(" \t*_-`>")


def with_verdict(
    decision: Memory, lines: Sequence[str], first: int, said: str, zone: tzinfo | None
) -> Memory:
    """With the date, status and successor that the lines give. `said` is a status from the header."""
    said = said or _status_text(lines, first)
    fields, status = {**decision.fields, "status_text": said}, decision.status
    if _DROPPED.match(standing(said)) and decision.live:
        status = Status.ARCHIVED
    superseded = _SUPERSEDED.findall(standing(said))
    if superseded or "superseded_by" in fields:
        status = Status.SUPERSEDED
        named = f"{' '.join(superseded)} by {fields.pop('superseded_by', '')}"
        if path := _successor_path(named, lines):
            fields["superseded_by"] = beside(decision.path, path)
        elif number := _NUMBER.search(named):
            fields["successor_number"] = number[1]
        elif name := decision.get("superseded_by"):
            fields["superseded_by"] = beside(decision.path, name)
    dated = labelled(lines, first, "date")
    stamp = decision.stamp.over(Stamp(parse_leading_moment(_plain(dated.value) if dated else "", zone)))
    return replace(decision, status=status, stamp=stamp, fields=fields)


def _successor_path(named: str, lines: Sequence[str]) -> str | None:
    """From a link of any kind, or a bare file name."""
    if link := first_link(named):
        return link.note
    if wiki := WIKI_LINK.search(named):
        return wiki_name(wiki[1]).removesuffix(".md") + ".md"
    labels = tuple(f"{label.lower()}:" for label in re.findall(r"\[[^\[\]]++\]", named))
    defined = (line.partition("]:")[2] for line in lines if line.lstrip().lower().startswith(labels))
    name = _FILE_NAME.search(" ".join([named, *defined])[:1000])
    return name[0] if name else None


def by_number(records: Iterable[Memory]) -> dict[tuple[str, str], list[str]]:
    """The paths of the records, by their folder and number. A translation, `0002-a.fr.md`, is left out."""
    numbered: dict[tuple[str, str], dict[str, str]] = {}
    for record in sorted(records, key=lambda record: len(record.path)):
        if number := _OWN_NUMBER.match(name := stem(record.path)):
            twins = numbered.setdefault((record.file.home, number[1]), {})
            twins.setdefault(re.sub(r"\.[a-z]{2}(?:[-_]\w+)?$", "", name), record.path)
    return {number: sorted(twins.values()) for number, twins in numbered.items()}


def with_numbered_successors(records: Sequence[Memory]) -> Iterator[Memory]:
    """Those that name a successor by number, given the path of the one record beside them that has it."""
    numbered = by_number(records)
    for record in records:
        paths = numbered.get((record.file.home, record.get("successor_number")), [])
        path = paths[0] if len(paths) == 1 and paths != [record.path] else ""
        if record.get("successor_number") and path != record.get("superseded_by"):
            yield replace(record, fields={**record.fields, "superseded_by": path})
