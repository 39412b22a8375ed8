"""A project with every memory format and no git, for the tests of the panes."""

import re
import tomllib
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from memdesk.core.audit.pairs import checked
from memdesk.core.moment import today
from memdesk.core.timeline.form import Form, form_of
from memdesk.store.workspace import Workspace

_DAYS_AGO = re.compile(r"\{-(\d+)\}")


def _sample(now: datetime) -> dict[str, Any]:
    """In the file, `{-12}` stands for the date twelve days ago."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return tomllib.loads(_DAYS_AGO.sub(lambda found: str(today(now) - timedelta(int(found[1]))), text))


def _log(name: str, did: str, named: str, decision: str = "") -> str:
    decisions = f"## Decisions\n\n- {decision}\n\n" if decision else ""
    return f"# Session {name}\n\n{did}\n\n{decisions}## Memory References\n\n- Referenced: {named}\n"


def _write(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def write_sample(folder: Path, now: datetime) -> None:
    sample = _sample(now)
    _write(
        folder, sample["files"] | {f"memory/sessions/{log[0]}.md": _log(*log) for log in sample["sessions"]}
    )


def seed_store(ws: Workspace) -> None:
    """Records some decisions, then plays an agent that rewrites its notes, so that Changes has rows."""
    sample = _sample(ws.now())
    ws.scanner.scan()
    for fields in sample["entries"]:
        head = ws.ledger.head(fields["entry"])
        form = replace(form_of(head.entry) if head else Form(), **fields)
        ws.writer.apply(ws.timeline.plan_save(form, head), "agent")
    for name, old, new in sample["rewrites"]:
        path = ws.root.folder / name
        text = path.read_bytes().decode() if path.exists() else ""
        if old or new:
            _write(ws.root.folder, {name: text.replace(old, new) if old else text + new})
        else:
            path.unlink(missing_ok=True)
    ws.scanner.scan()
    with ws.durable.transaction():
        examples = enumerate(sample["findings"])
        ws.audited.add(checked(found, rank, sample["files"], ws.pages.fresh) for rank, found in examples)
    ws.writer.apply(ws.proposals.plan_propose(ws.proposals.edit(**sample["proposal"])), "agent")
