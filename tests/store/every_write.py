"""A project with every layout in it, and a command line for each kind of write that can be undone."""

import json

from tests.layers import fact, layer, logs
from tests.support import commit, git

# No two are spelled alike, and none as memdesk would.
TIMES = ("March 2nd, 2026", "2026/03/03", "4 March 2026", "2026-03-05 09:30+02:00", "20260306", "2026.01.01")
TIMES += ("7 Mar 2026", "2026/03/08")
FILES = {
    **layer(
        fact("export-format", "Exports are CSV.", created=TIMES[5]),
        fact("retry-limit", "Retry three times."),
        fact("cache-choice", "[ ] Choose a cache."),
    ),
    **logs(4, {1: "export-format", 3: "retry-limit"}),
    "notes/MEMORY.md": "# Memory\n\n- [Editor](editor.md) — vim\n- [Shell](shell.md) — zsh\n"
    "- [Deploys](deploys.md) — where\n"
    f"- [Lost](lost.md) — gone\n- Indent with tabs. `[written_at: {TIMES[0]} source_event: guess]`\n"
    f"- The API listens on port 8080. `[written_at: {TIMES[1]} source_event: guess]`\n"
    "- The API listens on port 9090.\n- Deploy on Fridays.\n",
    "notes/editor.md": f"---\nname: Editor\ncreated: {TIMES[2]}\ntype: user\n---\n\nThe editor is vim.\n",
    "notes/shell.md": f"---\nname: Shell\ncreated: {TIMES[3]}\n---\n\nThe shell is zsh.\n",
    "notes/unlisted.md": f"---\nname: Unlisted\ncreated: {TIMES[4]}\n---\n\n"
    "Backups run nightly, from `tools/backup.sh`.\n",
    "notes/staging.md": "# Memory Staging\n\n"
    "- [2×] [project] Invoices are per tenant :: 2026-08-02 → 2026-08-30\n"
    "- [1×] [persona] Works late :: 2026-01-02 → 2026-01-02\n",
    "notes/deploys.md": f"---\nname: Deploys\ncreated: {TIMES[6]}\n---\n\n"
    "## Staging\n\nEvery merge goes there.\n\n## Production\n\nOnly tags go there.\n",
    "logs/MEMORY.md": f"# Memory\n\n## {TIMES[7]}\n\n- A long day:\n"
    + "  and more,\n" * 200
    + "\n## Now\n\n- Rest.\n",
    "CLAUDE.md": "# Rules\n\n- Never squash commits.\n\n## Codes\n\n" + "| E | An error code |\n" * 40,
    "tools/backup.sh": "#!/bin/sh\ntar cf backup.tar data\n",
    "docs/adr/0001-queue.md": "# 1. Use a queue\n\nDate: 2026-02-01\n\n## Status\n\nAccepted\n\n"
    "## Decision\n\nOrders wait in a queue.\n",
}
RECORD = "timeline add queue --title Queue --summary {text}"
PROPOSE = "propose notes/editor.md --old vim. --new {text} --reason {text}"
# A word in braces is filled in by `FILLINGS`. Commands before the last only prepare it.
WRITES = {
    "add a note": ["add {text} --source task:1 --into {root}/notes"],
    "add a fact": ["add {text} --source task:1 --into {root}/memory"],
    "edit a fact": ["edit export-format --text {text}"],
    "edit a note": ["edit notes/editor.md --text {text}"],
    "edit an entry": ["edit {entry} --text {text}"],
    "edit any": ["edit {memory} --text {text} --minor"],
    "stamp": ["stamp notes/shell.md"],
    "stamp the index": ["stamp --index"],
    "supersede a note": ["supersede notes/editor.md notes/shell.md"],
    "supersede a fact": ["supersede export-format retry-limit"],
    "supersede an entry": ["supersede {entry} {memory}"],
    "archive": ["archive {memory} {entry} notes/shell.md docs/adr/0001-queue.md --force"],
    "reactivate": ["archive export-format notes/shell.md --force", "reactivate export-format notes/shell.md"],
    "pin": ["pin export-format"],
    "refresh": ["refresh"],
    "review": ["review"],
    "restore": ["edit notes/editor.md --text {text}", "restore notes/editor.md"],
    "stage": ["staging add {text} --type project --session s1 --into {root}/notes"],
    "promote": ["staging promote {candidate}"],
    "reject": ["staging reject {candidate}"],
    "reap": ["staging reap"],
    "retype": ["staging retype {candidate} reference"],
    "resolve": ["conflicts resolve {pair} --keep {side} --record"],
    "dismiss": ["conflicts dismiss {pair}"],
    "reword": ["conflicts edit {pair} {side} --text {text}"],
    "raise": ["conflicts raise {pair}"],
    "mark": ["conflicts mark notes/editor.md retry-limit"],
    "add an index line": ["fix orphan"],
    "remove a link": ["fix dangling --with remove-link"],
    "retarget a link": ["fix dangling --with retarget --to unlisted.md"],
    "snooze": ["fix orphan --with snooze"],
    "fix a missing path": ["fix missing-path"],
    "edit a section": ["edit notes/deploys.md#staging --text {text}"],
    "archive a section": ["archive notes/deploys.md#staging"],
    "split": ["split notes/deploys.md#staging --to {text}"],
    "merge": ["merge notes/editor.md notes/shell.md"],
    "rename": ["rename notes/editor.md vim"],
    "fit": ["fit {root}/logs/MEMORY.md"],
    "slim": ["slim --to 0"],
    "answer the sure items": ["inbox apply --sure"],
    "join": ["staging join {candidate} {second}"],
    "settle": ["conflicts settle {subject} --keep notes/MEMORY.md:8"],
    "propose": [PROPOSE],
    "apply a proposal": [PROPOSE, "proposals apply {proposal}"],
    "reject a proposal": [PROPOSE, "proposals reject {proposal}"],
    "edit an instruction": ["edit {instruction} --text {text}"],
    "set up an agent": ["setup claude"],
    "share": ["conflicts dismiss {pair}", RECORD, "share"],
    "record a decision": [RECORD],
    "revise a decision": [RECORD, "timeline edit queue --title {text} --tag data"],
    "supersede a decision": [RECORD, RECORD.replace("queue", "stream"), "timeline supersede queue stream"],
    "adopt decisions": ["timeline adopt --under {root}/docs"],
}
FILLINGS = {
    "memory": ("list --status live", "id"),
    "entry": ("list --status live --format entry", "id"),
    "candidate": ("staging list", "id"),
    "instruction": ("list --format instruction", "id"),
    "proposal": ("proposals list", "id"),
    "pair": ("conflicts list", "id"),
    "second": ("staging list", "id"),
    "subject": ("conflicts subjects", "id"),
    "side": ("conflicts list", "a"),
}


def lay_out(root, write, saved_as=str):
    """With a history, in which a script that a note cites was renamed."""
    write({name: saved_as(text) for name, text in FILES.items()})
    commit(root)
    git(root, "mv", "tools/backup.sh", "tools/save.sh")
    commit(root, "2026-04-01T00:00:00Z")


def filled(line, run, root, text="Exports are Parquet.", pick=0):
    """The words of a command. `pick` chooses among the ids that fit; with none, the word names nothing."""
    values = {"root": root, "text": text}
    for name, (listing, key) in FILLINGS.items():
        if f"{{{name}}}" in line:
            found = json.loads(run(*listing.split(), "--json").out) or [{key: "none"}]
            values[name] = found[(pick + (name == "second")) % len(found)][key]
    return [word.format(**values) for word in line.split()]
