"""Carrying out the chosen moves."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain
from urllib.parse import unquote

from memdesk.core.draft import Draft
from memdesk.core.grouping import grouped
from memdesk.core.markdown.document import Document, Edit
from memdesk.core.markdown.sections import sections
from memdesk.core.memory import MemoryFile
from memdesk.core.plan import Alias
from memdesk.core.slimming.model import Offer, Start, Way
from memdesk.core.slimming.pieces import is_on_one_topic
from memdesk.core.slimming.wording import GAP, account, origin_lines
from memdesk.core.tidying.cutting import Cutter, Excerpt
from memdesk.core.tidying.links import Anchored, Moves, follow_links, relinked


def apply(draft: Draft, start: Start, offers: Sequence[Offer]) -> None:
    files = {file.path: file for file in start.files}
    linked = {offer.target for offer in offers if offer.way is Way.LINK}
    offers = [offer for offer in offers if offer.way is Way.LINK or offer.piece.path not in linked]
    moving = [offer for offer in offers if offer.units]
    cutters = {
        path: Cutter(draft.document(path), only_asked=True) for path in {offer.piece.path for offer in moving}
    }
    cuts = {offer: _excerpt(cutters[offer.piece.path], offer) for offer in moving}
    anchors = (_anchors(cutters[offer.piece.path], offer, cut) for offer, cut in cuts.items())
    moves = Moves(sections=dict(chain.from_iterable(anchors)))
    for offer in (offer for offer in moving if offer.way is not Way.DROP):
        _write_target(draft, files[offer.piece.path], offer, cuts[offer], moves)
    for path, own in grouped(moving, lambda offer: offer.piece.path).items():
        draft.replace(path, _without(draft.document(path), {offer: cuts[offer] for offer in own}))
    for offer in (offer for offer in offers if offer.header and not offer.units):
        header = Edit(0, 0, ["---", *offer.header, "---", ""])
        draft.replace(offer.target, draft.document(offer.target).edited([header]))
    for step in (step for step in start.context.imports if step.path in linked):
        _unimport(draft, step.origin, step.written, step.path)
    if moves.sections:
        follow_links(draft, start.files, moves)
        _follow_from_elsewhere(draft, start, moves)
    draft.notes += (
        account(offer, start) for offer in sorted(offers, key=lambda own: own.piece[:1] + own.piece[2:3])
    )


def _follow_from_elsewhere(draft: Draft, start: Start, moves: Moves) -> None:
    """Other files change only where the heading that they link to is gone."""
    paths = {path for path, _ in moves.sections}
    staying = {(path, section.slug) for path in paths for section in sections(draft.document(path).lines)}
    if gone := {old: new for old, new in moves.sections.items() if old not in staying}:
        anchors = [f"#{slug}" for _, slug in gone]
        texts = ((file, unquote(draft.text(file.path) or "")) for file in start.linking(paths))
        linking = (file for file, text in texts if any(anchor in text for anchor in anchors))
        follow_links(draft, linking, Moves(sections=gone))


def _excerpt(cutter: Cutter, offer: Offer) -> Excerpt:
    spans, piece = [(unit.start, unit.end) for unit in offer.units], offer.piece
    return cutter.excerpt(spans, is_on_one_topic(piece.path), -1 if offer.way is Way.DROP else piece.start)


def _anchors(cutter: Cutter, offer: Offer, cut: Excerpt) -> Iterable[tuple[Anchored, Anchored]]:
    there = {section.start: section.slug for section in sections(cut.body)}
    for section in cutter.outline if offer.way is not Way.DROP else ():
        if cut.placed.get(section.start) in there and any(
            first <= section.start < last for first, last in cut.runs
        ):
            yield (offer.piece.path, section.slug), (offer.target, there[cut.placed[section.start]])


def _write_target(draft: Draft, source: MemoryFile, offer: Offer, cut: Excerpt, moves: Moves) -> None:
    header = ["---", *offer.header, "---"] if offer.header else []
    line_end = "\r\n" if "\r\n" in (draft.text(source.path) or "") else "\n"
    body = Document("\n".join(cut.body))
    gaps = (cut.placed[start] for start, _ in cut.runs[1:] if start in cut.placed)
    marked = Document(body.edited(_gap_marks(body, gaps))).lines
    lines = [*header, *relinked(marked, source, offer.target, moves), *origin_lines(marked, source.path), ""]
    draft.replace(offer.target, line_end.join(lines).lstrip())
    draft.carry(source.path, offer.target)
    for memory in draft.reading(source).memories:
        if memory.start in cut.placed:
            key = "" if offer.way is Way.NOTE else memory.key
            draft.aliases.append(Alias(source.path, memory.key, offer.target, key))


def _without(document: Document, cuts: dict[Offer, Excerpt]) -> str:
    """An item's line takes its place. A section's goes under its heading, or below a file's opening."""
    items = [offer for offer in cuts if offer.piece.label and offer.left]
    gone = {n for cut in cuts.values() for run in cut.runs for n in range(*run)}
    # Another move may have emptied the heading that a line is to stand under.
    held = [offer.piece.start for offer in cuts if offer.left]
    outline = sections(document.lines)
    gone -= {n for s in outline if any(s.start <= at < s.end for at in held) for n in range(s.start, s.body)}
    gone -= {offer.piece.start for offer in items}
    last = max((n for n, line in enumerate(document.lines) if line.strip() and n not in gone), default=-1)
    gone.update(range(last + 1, len(document.lines)) if max(gone, default=0) > last else ())
    removals = document.removals((number, number + 1) for number in gone)
    rest = Document(document.edited(removals))
    removed = [number for edit in removals for number in range(edit.start, edit.end)]

    def now(line: int) -> int:
        return line - bisect_left(removed, line)

    edits = [Edit(now(offer.piece.start), now(offer.piece.start) + 1, offer.left) for offer in items]
    for offer in (offer for offer in cuts if offer.left and not offer.piece.label):
        piece = offer.piece
        own_end = next((s.start for s in outline if piece.body <= s.start < piece.end), piece.end)
        below_opening = piece.whole_file and own_end < piece.end
        at = rest.content_end(now(piece.body), now(own_end)) if below_opening else now(piece.body)
        edits.append(
            Edit(at, at, [*[""] * (not rest.blank(at - 1)), *offer.left, *[""] * (not rest.blank(at))])
        )
    gaps = (
        now(end)
        for offer, cut in cuts.items()
        if offer.left and not offer.piece.label
        for start, end in cut.runs
        if now(offer.piece.body) < now(start) and end < offer.piece.end
    )
    taken = {edit.start for edit in edits}
    return rest.edited([*edits, *(mark for mark in _gap_marks(rest, gaps) if mark.start not in taken)])


def _gap_marks(document: Document, gaps: Iterable[int]) -> list[Edit]:
    """At each of those lines, unless a heading or a rule already parts what is around it."""
    lines, marks = document.lines, set()
    parting = {n for section in sections(lines) for n in range(section.start, section.body)}
    filled = [n for n, line in enumerate(lines) if line.strip()]
    for gap in gaps:
        place = bisect_left(filled, gap)
        around = filled[max(place - 1, 0) : place + 1]
        if place and len(around) == 2 and all(n not in parting and lines[n].strip("-*_ ") for n in around):
            marks.add(around[1])
    return [Edit(at, at, [*[""] * (not document.blank(at - 1)), GAP, ""]) for at in sorted(marks)]


def _unimport(draft: Draft, origin: str, written: str, path: str) -> None:
    mention = re.compile(rf"(?<!\S)@{re.escape(written)}(?![\w/-]|\.\w)")
    document, edits = draft.document(origin), []
    for number, line in enumerate(document.lines):
        if mention.search(line):
            words = f"Read `{path}` when it applies." if mention.fullmatch(line.strip()) else f"`{path}`"
            edits.append(Edit(number, number + 1, [words.join(mention.split(line))]))
    draft.replace(origin, document.edited(edits))
