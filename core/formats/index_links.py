"""The links by which an index lists notes."""

from collections.abc import Iterator, Sequence

from memdesk.core.grouping import grouped
from memdesk.core.markdown.blocks import Block, Kind, fenced_lines
from memdesk.core.markdown.links import LEADING_NAME, WIKI_LINK, links_in, wiki_name
from memdesk.core.markdown.words import BULLET
from memdesk.core.memory import IndexLine, beside
from memdesk.core.patterns import compile_late

_EMPHASIS = compile_late(r"[*_]{0,2}")


def index_links(path: str, lines: Sequence[str], found: Sequence[Block]) -> Iterator[IndexLine]:
    fenced, by_line = fenced_lines(lines), grouped(links_in(lines), lambda link: link.line)
    for block in found:
        listed = block.kind in (Kind.ITEM, Kind.NUMBERED)
        for number in range(block.start, block.end) if block.kind is not Kind.COMMENT else ():
            line = lines[number]
            if number in fenced or not ("[" in line or ".md" in line.lower()):
                continue
            bullet = BULLET.match(line) if listed and number == block.start else None
            lead = _EMPHASIS.match(line, bullet.end()) if bullet else None
            targets = [(link.start, link.note) for link in by_line.get(number, ())]
            if lead and (wiki := WIKI_LINK.match(line, lead.end())):
                targets.append((wiki.start(), wiki_name(wiki[1]).removesuffix(".md") + ".md"))
            if bullet and lead and (name := LEADING_NAME.match(line, bullet.end())):
                targets.append((lead.end(), name["target"]))
            for column, target in targets:
                if target:
                    leads = bool(lead and column == lead.end())
                    yield IndexLine(number, block.end if leads else number + 1, beside(path, target), leads)
