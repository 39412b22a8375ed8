from collections.abc import Iterator

from memdesk.core.errors import Stale
from memdesk.core.formats.registry import traits
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule
from memdesk.core.health.survey import Survey
from memdesk.core.markdown.document import Document, line_starts
from memdesk.core.markdown.frontmatter import read_header
from memdesk.core.memory import FACT
from memdesk.core.patterns import compile_late

_SHORTEST = 10
_SHORTEST_WITH_MORE_BELOW = 200
_GAP = compile_late(r"(\s*+)(?:(?:---|\*\*\*)\s++)?")
_MOST_TRIES = 20


def _copies(text: str) -> tuple[int, int] | None:
    """Where the text's first standing ends, and where its last copy does. A copy may repeat the header."""
    starts = list(line_starts(text))
    header = read_header(Document(text).lines)
    for top in dict.fromkeys((starts[0], starts[header.end])):
        start = len(text) - len(text[top:].lstrip())
        opening, at = text[start : start + _SHORTEST], start
        for _ in range(_MOST_TRIES):
            if (at := text.find(opening, at + _SHORTEST)) < 0:
                break
            own = text[start:at].rstrip()
            for first in (own, own.removesuffix("---").rstrip()):
                end = start + len(first)
                last = _past_copies(text, first, end)
                if last > end and (len(first) >= _SHORTEST_WITH_MORE_BELOW or not text[last:].strip()):
                    return end, last
    return None


def _past_copies(text: str, first: str, end: int) -> int:
    while True:
        gap = _GAP.match(text, end)
        starts = (gap.end(1), gap.end()) if gap else ()
        at = next((at for at in starts if text.startswith(first, at)), None)
        stop = 0 if at is None else at + len(first)
        if not (stop and (text[stop : stop + 1] in "\r\n" or text.startswith(first, stop))):
            return end
        end = stop


def _drop_copies(repair: Repair[object]) -> None:
    for file, _ in repair.by_file():
        text = repair.draft.text(file.path) or ""
        if not (span := _copies(text)):
            raise Stale(f"{file.path} no longer holds its text twice")
        repair.draft.replace(file.path, text[: span[0]] + text[span[1] :])


DROP_SECOND = Fix(
    "drop-repeat", "remove the copy", "remove the copy in {}", "file", _drop_copies, Stage.LINES
)


def doubled_text(survey: Survey) -> Iterator[Hit]:
    for path, memories in survey.by_path.items():
        first, own = memories[0], traits(memories[0].file)
        if own.past or own.read_only or first.format == FACT or not first.live:
            continue
        # Reading the file is slow, so what the index has must show a repeat first.
        if any(m.body.count(first.body[: _SHORTEST * 4].partition("\n")[0]) > (m is first) for m in memories):
            text = survey.surroundings.text(path) or ""
            if span := _copies(text):
                line = text.count("\n", 0, len(text) - len(text[span[0] :].lstrip())) + 1
                note = None if first.key else first
                yield Hit(
                    path, line, "all that stands above is repeated from here", note, (DROP_SECOND,), sure=True
                )


RULE = Rule(
    code="doubled",
    level=Level.WARNING,
    harm=Harm.TIDYING,
    summary="A file's whole text stands in it twice.",
    explanation="A tool appended the text instead of replacing it. The agent reads it twice, and an edit "
    "reaches only one of the two. Remove the copy.",
    title=("file holds its text twice", "files hold their text twice"),
    fixes=(DROP_SECOND,),
    in_folder=doubled_text,
)
