"""The moves that fit each piece of what an agent starts with."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import count

from memdesk.core.draft import Draft
from memdesk.core.formats.instructions import IMPORTED
from memdesk.core.grouping import grouped
from memdesk.core.markdown.blocks import Kind
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.markdown.units import Unit
from memdesk.core.memory import MemoryFile, is_markdown, is_reserved
from memdesk.core.patterns import compile_late
from memdesk.core.slimming import homes
from memdesk.core.slimming.leaving import leaving_units
from memdesk.core.slimming.model import Offer, Rank, Start, Way
from memdesk.core.slimming.pieces import Divider, Piece, is_on_one_topic, size
from memdesk.core.slimming.repeats import Repeat, repeats
from memdesk.core.slimming.scopes import scope
from memdesk.core.slimming.staying import insistence, marked_blocks, rules_that_stay
from memdesk.core.slimming.wording import POINTER, file_name, lines_left, skill_description

_LEAST_SAVED = 300
_INSISTENT = 2.0
_HOW_TO = compile_late(
    r"\W*(?:how to|add(?:ing)? an?\b|creating|deploying|publishing|releas(?:e|ing)|setting up|migrating)",
    re.I,
)
_ESSENTIAL = compile_late(r"\b(?:overview|about|commands|important|rules|guardrails|security|safety)\b", re.I)
_FOR_PEOPLE = compile_late(r"(?:^|/)(?:readme|contributing|changelog)[^/]*$", re.I)
_MANDATORY = compile_late(r"\b(?:mandatory|invariants?|critical|must|first|always|never|hard rules)\b", re.I)


class Offers:
    """`by_piece` has the moves for each piece, the usual one first."""

    def __init__(self, draft: Draft, start: Start) -> None:
        self._draft, self._start, self._agent = draft, start, start.context.agent
        self._texts = {file.path: draft.document(file.path).lines for file in start.files}
        self._taken: set[str] = set()
        found = [piece for file in start.files for piece in self._pieces(file)]
        copies = grouped(repeats(start, self._texts, found), lambda repeat: repeat.piece)
        every = [repeat for own in copies.values() for repeat in own]
        settled = {(repeat.piece.path, repeat.unit) for repeat in every}
        # What stood under two subjects now serves both, so it cannot leave with one.
        settled |= {(own.kept_in, own.kept) for own in every if not own.same_subject}
        self._skills = "" if start.later else homes.SKILLS.get(self._agent, "")
        # Beside a subfolder's file, the paths in the text keep their meaning.
        own_folder = start.later and start.files and not is_on_one_topic(start.files[0].path)
        folder = posixpath.dirname(start.files[0].path) if own_folder else ""
        self._notes = homes.note_places(folder)
        places = [own.format("x") for own in (self._skills, self._rule_path(), *self._notes) if own]
        self._hidden = start.ignored([*self._texts, *places])
        self.by_piece: dict[Piece, list[Offer]] = {}
        for piece in found:
            rest = [unit for unit in piece.movable if (piece.path, unit) not in settled]
            moves = [offer for offer in self._moves(piece, rest) if offer.saves >= _LEAST_SAVED]
            self.by_piece[piece] = [*self._drop(piece, copies.get(piece, [])), *moves]

    def usual(self) -> list[Offer]:
        """In the order in which to take them: what costs the agent least, and of that the heaviest."""
        every = self.by_piece.values()
        drops = [offer for own in every for offer in own if offer.way is Way.DROP]
        moves = [first for own in every if (first := next((o for o in own if o.way is not Way.DROP), None))]
        return sorted([*drops, *moves], key=lambda offer: (offer.rank, -offer.saves))

    def _pieces(self, file: MemoryFile) -> Iterator[Piece]:
        lines, name = self._texts[file.path], posixpath.basename(file.path)
        fixed = {*self._start.fixed[file.path], *(n for block in marked_blocks(lines) for n in block)}
        fixed.update(number for number, line in enumerate(lines) if POINTER.search(line))
        if file.role in IMPORTED.values() and (_FOR_PEOPLE.search(file.path) or not is_markdown(name)):
            yield Piece(file.path, name, 0, 0, len(lines), size(lines, 0, len(lines)), (), whole_file=True)
        else:
            yield from Divider(file.path, lines, fixed).pieces()

    def _drop(self, piece: Piece, copies: Sequence[Repeat]) -> Iterator[Offer]:
        if units := tuple(copy.unit for copy in copies):
            keepers = ", ".join(dict.fromkeys(copy.kept_in for copy in copies))
            yield Offer(Way.DROP, piece, units, self._size(piece, units), keepers, rank=Rank.REPEAT)

    def _moves(self, piece: Piece, units: Sequence[Unit]) -> Iterator[Offer]:
        lines = self._texts[piece.path]
        if piece.whole_file and len(units) == len(piece.movable) and (link := self._link(piece)):
            yield link
        if piece.opening or not units:
            return
        own = [[piece.title], *(lines[unit.start : unit.end] for unit in units)]
        general = self._start.later or (_ESSENTIAL.search(piece.title) and not piece.whole_file)
        if not general and (folders := scope(own, piece.path, self._start.folder_of)):
            yield from self._scoped(piece, units, folders)
        rank = _rank(lines, piece, units)
        steps = any(block.kind is Kind.NUMBERED for unit in units for block in unit.blocks)
        procedure = _HOW_TO.match(piece.title) or (steps and re.match(r"\w{3,}ing\b", piece.title))
        if self._skills and procedure and self._is_shared(self._skills, piece):
            path = self._free(self._skills, piece)
            name = path.split("/")[-2]
            header = homes.skill_header(name, skill_description(lines, piece, units))
            yield self._offer(
                Way.SKILL, piece, units, path, header, Rank.REFERENCE if rank == Rank.PROSE else rank
            )
        elif notes := next((place for place in self._notes if self._is_shared(place, piece)), None):
            yield self._offer(Way.NOTE, piece, units, self._free(notes, piece), (), rank)

    def _scoped(self, piece: Piece, units: Sequence[Unit], folders: tuple[str, ...]) -> Iterator[Offer]:
        globs, pattern = homes.globs_for(folders), self._rule_path()
        name = homes.SUBFOLDER_FILES.get(self._agent)
        if self._start.ignored([f"{folder}/x" for folder in folders]):  # such as dist/ or node_modules/
            return
        if pattern and globs and self._is_shared(pattern, piece):
            header = homes.SCOPED_RULES[self._agent].header(globs)
            folders = tuple(glob.removesuffix("/**") for glob in globs)
            offer = self._offer(
                Way.SCOPE, piece, units, self._free(pattern, piece), header, Rank.SCOPED, folders
            )
            in_place = offer._replace(units=(), saves=piece.chars, target=piece.path, left=())
            yield in_place if self._needs_only_a_header(offer, pattern) else offer
        elif name and len(folders) == 1 and self._claim(path := f"{folders[0]}/{name}"):
            yield self._offer(Way.SCOPE, piece, units, path, (), Rank.SCOPED, folders)

    def _needs_only_a_header(self, offer: Offer, pattern: str) -> bool:
        """It is one of the agent's rule files already, and nothing in it must stay."""
        piece, lines = offer.piece, self._texts[offer.piece.path]
        own = piece.path.startswith(pattern.partition("{")[0]) and len(self._start.readers[piece.path]) == 1
        bare = piece.whole_file and not (read_header(lines).end or self._start.fixed[piece.path])
        return (
            own
            and bare
            and offer.units == piece.movable
            and rules_that_stay(lines, piece.title, scoped=True) == []
        )

    def _link(self, piece: Piece) -> Offer | None:
        """An imported file can stay as it is, and be named instead."""
        steps = [step for step in self._start.context.imports if step.path == piece.path]
        lines, imports = self._texts[piece.path], self._start.context.imports
        role = next(file.role for file in self._start.files if file.path == piece.path)
        if role not in IMPORTED.values() or any(step.origin == piece.path for step in imports):
            return None
        if len(steps) != 1 or steps[0].origin not in self._texts or rules_that_stay(lines, "", False) != []:
            return None
        return Offer(Way.LINK, piece, (), piece.chars - len(piece.path) - 40, piece.path, rank=Rank.REFERENCE)

    def _offer(
        self,
        way: Way,
        piece: Piece,
        units: Sequence[Unit],
        target: str,
        header: Sequence[str],
        rank: Rank,
        folders: tuple[str, ...] = (),
    ) -> Offer:
        lines = self._texts[piece.path]
        leaving = leaving_units(lines, units, bool(folders))
        left = lines_left(lines, piece, leaving, target, folders)
        listed = sum(map(len, header)) if way is Way.SKILL else 0
        saves = self._size(piece, list(leaving)) - size(left, 0, len(left)) - 2 - listed
        # A few scraps out of a section of rules are not worth a file.
        saves = saves if 3 * saves >= piece.chars else 0
        return Offer(way, piece, tuple(leaving), saves, target, tuple(left), tuple(header), folders, rank)

    def _size(self, piece: Piece, units: Sequence[Unit]) -> int:
        return sum(size(self._texts[piece.path], unit.start, unit.end) for unit in units)

    def _rule_path(self) -> str:
        rule = homes.SCOPED_RULES.get(self._agent)
        is_a_file = rule and rule.path.partition("/")[0] in self._texts  # as .clinerules may be
        return rule.path if rule and not is_a_file else ""

    def _is_shared(self, pattern: str, piece: Piece) -> bool:
        """Teammates would lose what went from a committed file to one that git ignores."""
        return piece.path in self._hidden or pattern.format("x") not in self._hidden

    def _free(self, pattern: str, piece: Piece) -> str:
        name = file_name(piece)
        names = (f"{name}-{number}" if number > 1 else name for number in count(1 + is_reserved(name)))
        return next(path for path in map(pattern.format, names) if self._claim(path))

    def _claim(self, path: str) -> bool:
        free = path not in self._taken and self._draft.text(path) is None
        self._taken.add(path)
        return free


def _rank(lines: Sequence[str], piece: Piece, units: Sequence[Unit]) -> Rank:
    """Procedures, tables and examples leave first, then prose, and last what insists on being heeded."""
    text = "\n".join(line for unit in units for line in lines[unit.start : unit.end])
    laid_out = (
        block for unit in units for block in unit.blocks if _is_laid_out(lines, block.start, block.kind)
    )
    if _MANDATORY.search(piece.title):
        return Rank.MANDATORY
    if _ESSENTIAL.search(piece.title) or insistence(text) >= _INSISTENT:
        return Rank.RULES
    return (
        Rank.REFERENCE if 2 * sum(size(lines, b.start, b.end) for b in laid_out) >= len(text) else Rank.PROSE
    )


def _is_laid_out(lines: Sequence[str], start: int, kind: Kind) -> bool:
    """As a procedure, a table or an example."""
    return kind is Kind.NUMBERED or lines[start].lstrip().startswith(("```", "~~~", "|"))
