"""`memdesk audit`: have your own agent read the memory, against itself, the code or your chats."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import click

from memdesk.cli.common import Run, command
from memdesk.core.answers import MAX_ANSWER
from memdesk.core.audit.consent import in_tokens
from memdesk.core.audit.packing import CONTRADICTIONS
from memdesk.core.errors import Refused
from memdesk.core.packets import SIZE, Packet, Scope
from memdesk.core.text import counted, printable
from memdesk.store.audit.presets import PRESETS, configured, custom, preset
from memdesk.store.audit.program import SECONDS
from memdesk.store.audit.sending import Sending

audit_command = click.Group(
    "audit",
    help="""Have your own agent read the memory for what is wrong. It only proposes.

    \b
    Examples:
      memdesk audit run --with claude
      memdesk conflicts list
    """,
)
_ALL_READ = "nothing waits; `--again` starts over"
_CHOOSING = (
    click.argument("paths", nargs=-1),
    click.option("--code", is_flag=True, help="Read the memory against the code, which is sent too."),
    click.option("--chats", is_flag=True, help="Read your chats for what you keep telling your agent."),
    click.option(
        "--item", metavar="ID", help="Ask about one item of the inbox; with --code, check its files."
    ),
    click.option("--budget", type=click.IntRange(1), metavar="CHARS", help="Send no more than this in all."),
    click.option(
        "--size", type=click.IntRange(1000), default=SIZE, show_default=True, help="Characters in a packet."
    ),
    click.option("--again", is_flag=True, help="Start over, with what was already read too."),
)


def _choosing(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_CHOOSING):
        function = option(function)
    return function


@command(audit_command, "packets", needs_layout=False)
@_choosing
def list_packets(run: Run, **choice: Any) -> None:
    """List the packets that wait, or those for PATHS. With --json each has its prompt. Nothing is sent.

    Examples:
      memdesk audit packets --json | jq -r '.[0].prompt'
    """
    packets = _chosen(run, **choice)
    run.emit([{"id": p.id, "paths": p.paths, "prompt": p.prompt} for p in packets], _listing(packets))


@command(audit_command, "answer", needs_layout=False)
@click.argument("packet")
@click.argument("file", type=click.File("rb"))
def answer(run: Run, packet: str, file: BinaryIO) -> None:
    """Take a model's answer to one PACKET from FILE, or from stdin if that is `-`.

    Examples:
      memdesk audit answer 3fa2c81d07e4 answer.json
    """
    receipt = run.ws.audit.answer(packet, file.read(4 * MAX_ANSWER + 1).decode(errors="replace"))
    run.warn(*(f"dropped {reason}" for reason in receipt.dropped))
    if not receipt.read:
        run.warn(f"everything was dropped, so packet {packet} still waits")
    dropped = [{"reason": reason} for reason in receipt.dropped]
    further = {"next": receipt.further.id} if receipt.further else {}
    run.emit(
        {"accepted": receipt.accepted, "new": receipt.new, "dropped": dropped, **further},
        [
            f"{receipt.accepted:,} accepted ({receipt.new:,} new), {len(dropped):,} dropped",
            *(f"packet {id} now waits, with what was asked for" for id in further.values()),
        ],
    )


@command(audit_command, "run", needs_layout=False)
@click.option("--with", "name", metavar="NAME[:MODEL]", help=f"A preset with no tools: {', '.join(PRESETS)}.")
@click.option("--command", "words", metavar="CMD", help="Any program that takes a prompt on stdin.")
@click.option("--yes", is_flag=True, help="Send without asking.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=SECONDS,
    show_default=True,
    help="Seconds for each packet.",
)
@_choosing
def send(run: Run, name: str | None, words: str | None, yes: bool, timeout: float, **choice: Any) -> None:
    """Send each waiting packet to a program, and take its answers. Ctrl+C stops; what was answered stays.

    Examples:
      memdesk audit run --with claude
      memdesk audit run --code --with gemini --budget 400000
      memdesk audit run --with ollama:qwen3 --size 60000
    """
    if name and words:
        raise click.UsageError("Give --with or --command, not both.")
    program = preset(name) if name else custom(words) if words else configured(run.ws.settings)
    if program is None:
        raise click.UsageError("Name the program with --with or --command, or set audit_with.")
    sending = Sending(run.ws.audit, program, _chosen(run, **choice), timeout, choice["budget"])
    run.warn(*run.ws.take_warnings())
    if sending.packets:
        click.echo(printable("\n".join(sending.question())), err=True)
        if not (yes or _agreed()):
            raise Refused("nothing was sent; answer y, or give --yes")
        if choice["again"] and not choice["item"]:
            sending.kind.start_over(Scope(paths=_shown(run, choice["paths"])))
    with suppress(KeyboardInterrupt):
        for number in sending.steps():
            if sys.stderr.isatty():
                click.echo(f"Reading packet {number} of {len(sending.packets)}…", err=True)
    run.warn(*(f"dropped {reason}" for reason in sending.dropped), *sending.failures)
    total, accepted = len(sending.packets), sum(receipt.accepted for receipt in sending.receipts)
    failed = total - sending.answered - sending.over_budget
    counts = {"packets": total, "accepted": accepted, "dropped": len(sending.dropped), "failed": failed}
    see = f"; see `{sending.kind.shown_by}`" if accepted else ""
    run.emit(counts, [sending.summary() + see if total else _ALL_READ])
    if failed:
        raise SystemExit(1)


@command(audit_command, "status")
def status(run: Run) -> None:
    """Say how much of the memory has been read as it now stands.

    Examples:
      memdesk audit status
    """
    coverage, packets = run.ws.audit.coverage(), run.ws.audit.packets()
    size = sum(len(packet.prompt) for packet in packets)
    waiting = f"waiting: {counted(len(packets), 'packet')}, {counted(size, 'character')} ({in_tokens(size)})"
    code, counts = run.ws.audit.coverage("code"), {"packets": len(packets), "chars": size}
    run.emit(
        {"memories": coverage.memories, **coverage._asdict(), **counts, "code": code._asdict()},
        [str(coverage), waiting if packets else _ALL_READ, f"against the code: {code}"],
    )


def _chosen(
    run: Run,
    paths: tuple[str, ...],
    code: bool,
    chats: bool,
    item: str | None,
    budget: int | None,
    size: int,
    again: bool,
) -> list[Packet]:
    if code and chats:
        raise click.UsageError("Give --code or --chats, not both: each asks its own question.")
    if run.ws.index.empty and not chats:
        raise run.ws.discovery.nothing_found()
    if item:
        if chats or paths:
            raise click.UsageError("--item goes with neither --chats nor paths.")
        findings = run.ws.inbox.findings(run.ws.inbox.get(item))
        if not code:
            return run.ws.audit.hand_out(
                run.ws.asking.packets_about(findings, min(size, budget or size)), budget
            )
        paths = tuple(path for finding in findings for path in finding.paths)
        return run.ws.audit.packets(size, True, kind="code", paths=paths, budget=budget)
    kind = "code" if code else "chats" if chats else CONTRADICTIONS
    return run.ws.audit.packets(size, again, kind=kind, paths=_shown(run, paths), budget=budget)


def _shown(run: Run, paths: tuple[str, ...]) -> tuple[str, ...]:
    """Each is taken from the current folder, or else from the root."""
    disk, files = run.ws.project.disk, [file.path for file in run.ws.index.files()] if paths else []
    found = []
    for path in paths:
        names = map(disk.shown, (os.path.abspath(path), path, os.path.realpath(path)))
        name = next((name for name in names if any(map(Scope(paths=(name,)).covers, files))), None)
        if name is None:
            raise Refused(f"{path} is no memory file, nor a folder with any")
        found.append(name)
    return tuple(found)


def _agreed() -> bool:
    """Asks on stderr alone, since stdout may be JSON."""
    click.echo("Send? [y/N] ", err=True, nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _listing(packets: list[Packet]) -> Iterator[str]:
    for packet in packets:
        yield f"{packet.id}  {counted(len(packet.paths), 'file')}, {counted(len(packet.prompt), 'character')}"
    size = sum(len(packet.prompt) for packet in packets)
    yield f"{in_tokens(size)} in all; `--json` gives their prompts" if packets else _ALL_READ
