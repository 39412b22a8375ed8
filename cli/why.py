"""why."""

from collections.abc import Iterator

import click

from memdesk.cli.common import Run, command
from memdesk.core.known import UNKNOWN
from memdesk.core.text import clip, squeeze
from memdesk.store.chats.why import Account, EntryAccount


@command(None, "why", needs_layout=False)
@click.argument("asked", nargs=-1, required=True, metavar="PHRASE|ID|PATH:LINE")
@click.option(
    "--limit", type=click.IntRange(1, 2**31), default=20, show_default=True, help="At most this many."
)
def why_command(run: Run, asked: tuple[str, ...], limit: int) -> None:
    """Say where words stand in memory or the timeline, when they came, and from which commit or chat.

    Examples:
      memdesk why "never squash"
      memdesk why feedback_testing.md --json
    """
    why, words = run.ws.why, " ".join(asked)
    places, entries = why.places(words), why.entries(words)
    if run.ws.index.empty and not entries:
        raise run.ws.discovery.nothing_found()
    if (total := len(places) + len(entries)) > limit:
        run.warn(f"these are the first {limit} of {total:,} places; --limit shows more")
    accounts: list[Account | EntryAccount] = [why.account(*place) for place in places[:limit]]
    accounts += map(why.entry_account, entries[: limit - len(accounts)])
    lines = [line for account in accounts for line in _lines(account)][:-1]
    run.emit([_json(account) for account in accounts], lines or ["no memory has these words or this id"])


why_command.context_settings["ignore_unknown_options"] = True


def _json(account: Account | EntryAccount) -> dict[str, object]:
    talk = account.conversation
    return (_memory_json(account) if isinstance(account, Account) else _entry_json(account)) | {
        "conversation": {"id": talk.id, "time": talk.time.text, "said": talk.said} if talk else None,
        "sources": [{"source": source, "found": found or None} for source, found in account.sources],
    }


def _memory_json(account: Account) -> dict[str, object]:
    commit = account.commit
    return {
        "id": account.memory.id,
        "path": account.memory.path,
        "line": account.line,
        "text": account.text,
        "known": account.known.json(),
        "commit": account.known.commit or None,
        "author": commit.author if commit else None,
        "subject": commit.subject if commit else None,
        "notes": account.notes,
    }


def _entry_json(account: EntryAccount) -> dict[str, object]:
    entry = account.entry
    return dict.fromkeys(("path", "line", "commit", "author", "subject")) | {
        "id": entry.id,
        "text": f"{entry.title}\n\n{entry.summary}",
        "known": UNKNOWN.json(),
        "notes": [],
        "entry": {
            "status": entry.status.value,
            "occurred": entry.occurred.text,
            "versions": len(account.versions),
        },
    }


def _lines(account: Account | EntryAccount) -> Iterator[str]:
    if isinstance(account, Account):
        yield f"{account.memory.path}:{account.line}  {clip(squeeze(account.text), 300)}"
    else:
        entry = account.entry
        yield f"timeline {entry.id}  {clip(squeeze(f'{entry.title}: {entry.summary}'), 300)}"
    for label, value in account.facts():
        yield f"  {label.lower() + ':':<14}{squeeze(value)}"
    yield ""
