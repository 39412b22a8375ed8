"""why."""

from collections.abc import Iterator

import click

from memdesk.cli.common import Run, command
from memdesk.core.text import clip, squeeze
from memdesk.store.chats.why import Account


@command(None, "why")
@click.argument("asked", nargs=-1, required=True, metavar="PHRASE|ID|PATH:LINE")
@click.option(
    "--limit", type=click.IntRange(1, 2**31), default=20, show_default=True, help="At most this many."
)
def why_command(run: Run, asked: tuple[str, ...], limit: int) -> None:
    """Say where words stand in memory, when they came, and from which commit, session or conversation.

    Examples:
      memdesk why "never squash"
      memdesk why feedback_testing.md --json
    """
    places = run.ws.why.places(" ".join(asked))
    if len(places) > limit:
        run.warn(f"these are the first {limit} of {len(places):,} places; --limit shows more")
    accounts = [run.ws.why.account(*place) for place in places[:limit]]
    lines = [line for account in accounts for line in _lines(account)][:-1]
    run.emit([_json(account) for account in accounts], lines or ["no memory has these words or this id"])


why_command.context_settings["ignore_unknown_options"] = True


def _json(account: Account) -> dict[str, object]:
    talk, commit = account.conversation, account.commit
    return {
        "id": account.memory.id,
        "path": account.memory.path,
        "line": account.line,
        "text": account.text,
        "known": account.known.json(),
        "commit": account.known.commit or None,
        "author": commit.author if commit else None,
        "subject": commit.subject if commit else None,
        "conversation": {"id": talk.id, "time": talk.time.text, "said": talk.said} if talk else None,
        "sources": [{"source": source, "found": found or None} for source, found in account.sources],
        "notes": account.notes,
    }


def _lines(account: Account) -> Iterator[str]:
    yield f"{account.memory.path}:{account.line}  {clip(squeeze(account.text), 300)}"
    for label, value in account.facts():
        yield f"  {label.lower() + ':':<14}{squeeze(value)}"
    yield ""
