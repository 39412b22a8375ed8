"""The project on which a release is recorded, and the use that leaves every kind of thing in its store."""

import json
import os
import shutil
from contextlib import closing
from unittest.mock import patch

from click.testing import CliRunner

from memdesk.cli.main import main
from memdesk.store.workspace import Workspace
from tests.layers import fact, layer, logs
from tests.stand_ins import answer, finding
from tests.support import NOW, commit, tree

PROJECT = ("--project", "repo:example.com/shop")
STAGE = ("staging", "add", "Invoices are per tenant", "--type", "project", "--session", "s1")
REJECTED = ("propose", "notes/diet.md", "--old", "likes tea", "--new", "likes cocoa", "--reason", "Said so")
EDITOR = "---\nname: Editor\ntype: user\n---\n\nThe editor is vim.\n"


def _note(name, text):
    return {f"notes/{name}.md": f"---\nname: {name.title()}\ncreated_at: 2026-08-20\n---\n\n{text}\n"}


_NOTES = {
    **_note("diet", "Pat cycles to work. Pat has been vegetarian for years. Pat likes tea."),
    **_note("dinner", "Book the grill, since Pat loves steak.\n\nBring Pat coffee."),
    **_note("billing", "Invoices are made in `src/billing/invoice.py`.\n\nTax is in `src/billing/tax.py`."),
    **_note("mail", "Receipts are sent by `src/billing/mail.py`."),
    **_note("stock", "Stock is counted in `src/billing/stock.py`."),
    **_note("hosting", "The shop runs on a rented machine."),
    **_note("cloud", "Everything was moved to a managed cluster."),
    **_note("door", "The side door opens with the green fob."),
}
_INDEX = (
    "# Memory\n\n- [Editor](editor.md) — vim\n- [Shell](shell.md) — zsh\n- [Old](old.md) — naming\n"
    "- [Older](older.md)\n"
    + "".join(f"- [{name[6:-3].title()}]({name[6:]})\n" for name in _NOTES)
    + "- [Lost](lost.md) — gone\n- [Missing](missing.md) — away\n- [Absent](absent.md) — off\n"
    "- Indent with tabs.\n- The API listens on port 8080.\n- The API listens on port 9090.\n"
    "- Releases are cut from main.\n- Releases are cut from main!\n"
    "- Every pull request needs two reviews.\n- Every pull request needs two reviews!\n"
)
_CODE = {
    f"src/billing/{name}.py": f"def {name}():\n    pass\n"
    for name in ("invoice", "tax", "mail", "stock", "rest")
}
_FIRST = {
    **layer(fact("export-format", "Exports are CSV."), fact("retry-limit", "Retry three times.")),
    **logs(4, {1: "export-format", 3: "retry-limit"}),
    **_NOTES,
    **_CODE,
    "notes/MEMORY.md": _INDEX,
    "notes/editor.md": EDITOR,
    "notes/shell.md": "\ufeff---\r\nname: Shell\r\ncreated_at: 2026-03-04\r\n---\r\n\r\n"
    "The shell is zsh.\r\n",
    "notes/unlisted.md": "---\nname: Unlisted\n---\n\n导出为 Parquet。\n",
    "docs/adr/0001-queue.md": "# 1. Use a queue\n\nDate: 2026-02-01\n\n## Status\n\nAccepted\n\n"
    "## Decision\n\nOrders wait in a queue.\n",
    "docs/adr/0002-cache.md": "# 2. Cache prices\n\nDate: 2026-02-09\n\n## Status\n\nAccepted\n\n"
    "## Decision\n\nPrices are cached for an hour.\n",
}
COMMITS = {
    "2026-01-05T09:00:00Z": {
        "notes/old.md": "---\nname: Old\ncreated_at: 2026-01-05\n---\n\nBranches name a ticket.\n",
        "notes/older.md": "---\nname: Older\ncreated_at: 2026-01-02\n---\n\nDemos are on Thursdays.\n",
    },
    "2026-08-20T09:00:00Z": _FIRST,
    "2026-08-25T09:00:00Z": dict.fromkeys(list(_CODE)[:-1]),
}


def put(root, files):
    """None removes a file. All get one time, so that no order rests on how fast they were written."""
    for name, text in files.items():
        if text is None:
            (root / name).unlink()
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode())
            os.utime(root / name, (NOW.timestamp(),) * 2)


def lay_out(root, commits):
    for when, files in commits.items():
        put(root, files)
        commit(root, when)


def texts(root):
    return {name: data.decode() for name, data in sorted(tree(root).items())}


def output(root, *words, input=None):
    arguments = [*map(str, words), *PROJECT, "--root", str(root)]
    result = CliRunner().invoke(main, arguments, input, obj={"clock": lambda: NOW}, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def answers(root, commands):
    results = {command: output(root, *command.split(), "--json") for command in commands}
    return {
        command: {"exit": code, "json": json.loads(out) if out else errors}
        for command, (code, out, errors) in results.items()
    }


def undo_all(root):
    """Newest first, back to the last write that is final. Later files build on the `share`, so it stays."""
    for write in json.loads(output(root, "journal", "--json")[1]):
        if write["state"] == "final":
            break
        if write["summary"].startswith("Share"):
            continue
        code, _, errors = output(root, "undo", write["number"])
        assert code == 0, f"{write['summary']}: {errors}"


def _as_agent(root, tool, **arguments):
    from memdesk.cli.mcp.server import offered

    with closing(Workspace(root, project=PROJECT[1], clock=lambda: NOW)) as ws:
        (found,) = (each for each in offered(False, None) if each.name == tool)
        return found.call(ws, {"project": PROJECT[1], **arguments})


def use(root):
    """Returns the files as they stood before the first write that can be undone."""

    def run(*words, input=None):
        code, out, errors = output(root, *words, "--json", input=input)
        assert code == 0, (words, errors)
        return json.loads(out or "null")

    def pair(words):
        (found,) = (
            pair for pair in run("conflicts", "list") if words in pair["sentence_a"] + pair["sentence_b"]
        )
        return found["id"]

    def index_line(words):
        lines = (root / "notes/MEMORY.md").read_text(encoding="utf-8").splitlines()
        return next(f"notes/MEMORY.md:{n}" for n, line in enumerate(lines, 1) if words in line)

    run("scan")
    run("forget", "notes/door.md", "--yes")
    index = (
        texts(root)["notes/MEMORY.md"].replace("tabs", "spaces").replace("- [Editor](editor.md) — vim\n", "")
    )
    put(root, {"notes/editor.md": None, "notes/MEMORY.md": f"{index}- Deploy on Fridays.\n"})
    unwritten = texts(root)

    run("edit", run("search", "indent")[0]["id"], "--text", "Indent with two spaces.", "--minor")
    run("archive", "retry-limit", "--force")
    run(*STAGE, "--into", root / "notes")
    run("staging", "reject", run(*STAGE[:2], "Use emoji", *STAGE[3:], "--into", root / "notes")["id"])
    run("proposals", "reject", run(*REJECTED)["id"])
    run(*REJECTED[:3], "cycles", "--new", "walks", "--reason", "Moved", "--evidence", "src/billing/rest.py:1")
    _as_agent(root, "memory_propose", id="notes/hosting.md", action="archive", reason="It has moved.")
    _as_agent(root, "memory_flag_conflict", a="notes/hosting.md", b="notes/cloud.md", reason="Two homes.")
    run("conflicts", "mark", "notes/shell.md", "notes/mail.md", "--reason", "Look again.")

    steak = ("notes/dinner.md", "Pat loves steak")
    diet = finding(("notes/diet.md", "been vegetarian"), steak, fix=(*steak, "Pat loves its salads"))
    drink = finding(("notes/diet.md", "Pat likes tea."), ("notes/dinner.md", "Bring Pat coffee."))
    for packet in run("audit", "packets"):
        found = (diet, drink) if "notes/diet.md" in packet["paths"] else ()
        run("audit", "answer", packet["id"], "-", input=answer(*found))
    run("add", "Backups run nightly.", "--source", "task:7", "--into", root / "memory")

    run("conflicts", "dismiss", pair("Releases are cut"))
    run("fix", "dangling", index_line("lost.md"), "--with", "dismiss")
    run("fix", "orphan", "--with", "snooze")
    run("fix", "stale", "notes/old.md", "--with", "confirm")
    run("fix", "missing-path", "notes/billing.md:8", "--with", "dismiss")
    run("timeline", "capture", "call", "--content", "We chose CSV.", "--kind", "decision", "--origin", "test")
    run("timeline", "add", "export", "--title", "Export as CSV", "--summary", "Simple.", "--tag", "data")
    run("timeline", "edit", "export", "--title", "Export as Parquet", "--memory", "export-format")
    run("timeline", "adopt", "--under", root / "docs/adr/0001-queue.md")

    run("share")
    run("fix", "dangling", index_line("missing.md"), "--with", "dismiss")
    run("fix", "missing-path", "notes/mail.md", "--with", "snooze", "--days", 30)
    run("timeline", "add", "mail", "--title", "Mail by API", "--summary", "No relay.", "--source", "call")

    aside = (root / ".memdesk").rename(root.with_name("aside"))  # so that these stay in the store
    run("conflicts", "dismiss", pair("two reviews"))
    run("conflicts", "dismiss", pair("coffee"))
    run("fix", "dangling", index_line("absent.md"), "--with", "dismiss")
    run("fix", "stale", "notes/older.md", "--with", "confirm")
    run("fix", "missing-path", "notes/stock.md", "--with", "dismiss")
    run("timeline", "add", "logo", "--title", "Keep the logo", "--summary", "People know it.")
    aside.rename(root / ".memdesk")
    _pull_from_teammates(root)
    return unwritten


def _pull_from_teammates(root):
    """Brings a fork and a purge's marker into `.memdesk/`."""

    def in_a_clone(name, *commands):
        clone = shutil.copytree(root, root.with_name(name))
        with patch.dict(os.environ, MEMDESK_HOME=str(root.with_name(f"{name}-store"))):
            for words in commands:
                assert output(clone, "timeline", *words)[0] == 0, words
        return clone

    def merge(*clones):
        for clone in clones:
            shutil.copytree(clone / ".memdesk", root / ".memdesk", dirs_exist_ok=True)

    merge(
        in_a_clone(
            "first",
            ("add", "theme", "--title", "One theme", "--summary", "Less to test."),
            ("capture", "slip", "--content", "Not for us.", "--kind", "decision", "--origin", "test"),
            ("add", "oops", "--title", "A slip", "--summary", "Wrong project.", "--source", "slip"),
            ("purge", "slip", "--yes"),
        )
    )
    merge(
        *[in_a_clone(shade, ("edit", "theme", "--title", f"A {shade} theme")) for shade in ("dark", "light")]
    )
