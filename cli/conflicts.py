"""`memdesk conflicts`: list the subjects and pairs that may disagree, and decide them."""

from collections.abc import Iterator

import click

from memdesk.cli.common import Run, command
from memdesk.core.conflicts.losing import Way
from memdesk.core.conflicts.model import Origin, Pair, Quote, pair_id
from memdesk.core.conflicts.subjects import Member, Subject
from memdesk.core.plan import Plan
from memdesk.core.secrets import redacted
from memdesk.core.text import counted

conflicts_command = click.Group(
    "conflicts",
    help="""Find memories that disagree or repeat, and decide them.

    \b
    Examples:
      memdesk conflicts subjects
      memdesk conflicts settle 5b1e07aa --dry-run
      memdesk conflicts list
    """,
)
record_option = click.option("--record", is_flag=True, help="Also put the outcome on the timeline.")


def pair_json(pair: Pair) -> dict[str, object]:
    keep = pair.suggestion.keep
    return {
        "id": pair.id,
        "kind": pair.kind,
        "a": pair.a.id,
        "b": pair.b.id,
        "order": pair.comparison.order,
        "suggest": keep.id if keep else None,
        "reason": redacted(pair.reason),
        "score": pair.score,
        "origin": pair.origin,
        "order_basis": pair.ordering.basis,
        "known_a": pair.ordering.a.known.json(),
        "known_b": pair.ordering.b.known.json(),
        "order_reason": pair.comparison.reason,
        "suggest_reason": pair.suggestion.reason,
        **{
            f"{key}_{side.name.lower()}": value
            for side in pair.sides
            for key, value in (
                ("sentence", redacted(side.quote.text)),
                ("path", side.path),
                ("line", side.line),
            )
        },
        "fix": next(({"path": side.path, **side.fix._asdict()} for side in pair.sides if side.fix), None),
        "not_loaded": pair.unloaded.id if pair.unloaded else None,
    }


def subject_json(subject: Subject) -> dict[str, object]:
    def passage(member: Member) -> dict[str, object]:
        return {"path": member.side.path, "line": member.side.line, "quote": redacted(member.side.quote.text)}

    verdict: dict[str, object] | None = None
    if subject.verdict:
        basis, keep, proof = subject.verdict
        shown = proof and proof._replace(quote=redacted(proof.quote))._asdict()
        verdict = {"basis": basis, "keep": [passage(subject.members[at]) for at in keep], "proof": shown}
    return {
        "id": subject.id,
        "title": subject.title,
        "passages": list(map(passage, subject.members)),
        "pairs": [pair.id for pair in subject.pairs],
        "verdict": verdict,
    }


@command(conflicts_command, "subjects")
def list_subjects(run: Run) -> None:
    """List the facts in dispute, each with its passages and, where the code or the times decide, a verdict.

    Examples:
      memdesk conflicts subjects
      memdesk conflicts subjects --json
    """
    subjects = run.ws.subjects.all()
    run.emit(list(map(subject_json, subjects)), _subject_listing(subjects))


@command(conflicts_command, "settle", writes=True)
@click.argument("subject")
@click.option(
    "--keep", multiple=True, metavar="PATH:LINE", help="A passage that is right, whatever the verdict."
)
@click.option(
    "--record", is_flag=True, help="Also put the decision on the timeline, citing passages and proof."
)
def settle(run: Run, subject: str, keep: tuple[str, ...], record: bool) -> None:
    """Correct every passage of a SUBJECT but those that its verdict, or --keep, says are right.

    Examples:
      memdesk conflicts settle 5b1e07aa --dry-run
      memdesk conflicts settle "Python version" --keep CLAUDE.md:14 --record
    """
    run.write(lambda: run.ws.subjects.plan_settle([subject], keep, record))


@command(conflicts_command, "list")
@click.option("--kind", type=click.Choice(["conflict", "duplicate"]), help="Only pairs of this kind.")
@click.option("--series", is_flag=True, help="List the pairs that are held back as a series instead.")
def list_pairs(run: Run, kind: str | None, series: bool) -> None:
    """List the open pairs, likeliest first. Differing words stand in «».

    Examples:
      memdesk conflicts list
      memdesk conflicts list --kind duplicate --json
    """
    conflicts = run.ws.conflicts
    held = conflicts.keys(series=True)
    pairs = [p for p in (conflicts.rows(held) if series else conflicts.all()) if kind in (None, p.kind)]
    run.emit([pair_json(pair) for pair in pairs], _listing(pairs, 0 if series else len(held)))


@command(conflicts_command, "resolve", writes=True)
@click.argument("id")
@click.option("--keep", required=True, metavar="MEMORY", help="The side that holds: its id, or A or B.")
@click.option("--passage", is_flag=True, help="Remove only the other side's passage.")
@click.option("--use-fix", is_flag=True, help="Reword the other side's passage as the model proposed.")
@record_option
def resolve(run: Run, id: str, keep: str, passage: bool, use_fix: bool, record: bool) -> None:
    """Keep one side of a pair. The other memory is superseded, or rejected if it is only staged.

    Examples:
      memdesk conflicts resolve 3fa2c81d07 --keep memory/auth.md --dry-run
      memdesk conflicts resolve 3fa2c81d07 --keep A --passage
    """
    way = Way.FIX if use_fix else Way.REMOVE if passage else Way.RETIRE
    run.write(lambda: run.ws.conflicts.plan_resolve(id, keep, record, way))


@command(conflicts_command, "dismiss", writes=True)
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@record_option
def dismiss(run: Run, ids: tuple[str, ...], record: bool) -> None:
    """Keep both. The pair returns only when one of the two texts changes.

    Examples:
      memdesk conflicts dismiss 3fa2c81d07
    """
    run.write(lambda: run.ws.conflicts.plan_dismiss(*ids, record=record))


@command(conflicts_command, "edit", writes=True)
@click.argument("id")
@click.argument("memory")
@click.option("--text", required=True, help="The new sentence; an empty one removes it.")
@record_option
def edit(run: Run, id: str, memory: str, text: str, record: bool) -> None:
    """Replace only the clashing sentence in one MEMORY of a pair.

    Examples:
      memdesk conflicts edit 3fa2c81d07 memory/auth.md --text "Clients sign in with API keys."
    """
    run.write(lambda: run.ws.conflicts.plan_edit(id, memory, text, record))


@command(conflicts_command, "raise", writes=True)
@click.argument("id")
def raise_thread(run: Run, id: str) -> None:
    """Leave a pair to the team, as a Contradiction thread in the agent-memory layer.

    Examples:
      memdesk conflicts raise 3fa2c81d07
    """
    run.write(lambda: run.ws.conflicts.plan_raise(id))


@command(conflicts_command, "mark", writes=True)
@click.argument("a")
@click.argument("b")
@click.option("--reason", default="", help="Why they disagree.")
def mark(run: Run, a: str, b: str, reason: str) -> None:
    """Put two memories in the queue as a conflict.

    Examples:
      memdesk conflicts mark memory/diet.md memory/dinners.md --reason "steak is not vegetarian"
    """
    conflicts = run.ws.conflicts

    def receipt(plan: Plan) -> dict[str, object]:
        first, second = (run.ws.memories.get(side).id for side in (a, b))
        id = pair_id(first, second)
        marked = [] if run.dry_run else conflicts.rows([id])
        pair = pair_json(marked[0]) if marked else {"id": id, "a": first, "b": second}
        return {**pair, "summary": plan.summary, "dry_run": run.dry_run}

    run.write(lambda: conflicts.plan_mark(a, b, reason), receipt)


def _subject_listing(subjects: list[Subject]) -> Iterator[str]:
    for subject in subjects:
        yield f"{subject.id}  {subject.headline}"
        for number, member in enumerate(subject.members):
            state = {True: "right", False: "wrong", None: "?"}[subject.is_right(number)]
            yield f"  {state:5}  {member.side.place}  ({member.dating.moment})"
            yield f"         {_with_marks(member.side.quote)}"
        if subject.verdict and (proof := subject.verdict.proof):
            yield f"  proof  {proof.place}  {redacted(proof.quote)}"
        yield from (f"  {subject.advice}", "")
    yield counted(len(subjects), "open subject") if subjects else "no open subjects"


def _listing(pairs: list[Pair], held: int) -> Iterator[str]:
    for pair in pairs:
        whose = "the model says: " * (pair.origin is Origin.AUDIT)
        yield f"{pair.id}  {pair.kind}  {whose}{redacted(pair.reason)}"
        for side, dating in zip(pair.sides, pair.ordering, strict=True):
            memory = side.memory
            unloaded = ", not loaded" * (memory is pair.unloaded)
            yield f"  {side.name}  {memory.id}  (line {side.line}, {dating.moment}{unloaded})"
            yield f"     {_with_marks(side.quote)}"
            if side.fix:
                yield f"     the model's fix: “{side.fix.old}” → “{side.fix.new}”"
        keep = pair.suggestion.keep
        advice = f"suggest keeping {keep.id}" if keep else "no suggestion"
        yield f"  {pair.comparison.order}; {advice}: {pair.suggestion.reason}"
        if pair.ordering.disputed:
            yield f"  {pair.comparison.reason}"
        yield ""
    yield counted(len(pairs), "open pair") if pairs else "no open pairs"
    if held:
        yield f"{counted(held, 'pair')} held back as a series; --series lists them"


def _with_marks(quote: Quote) -> str:
    if (text := redacted(quote.text)) != quote.text:
        return text
    for start, end in reversed(quote.marks):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text
