import os
import re
import subprocess
import sys

import click
import pytest

from memdesk import __version__
from memdesk.cli.main import MODULES, main
from tests.cli import reference
from tests.support import tree

MEMDESK = [sys.executable, "-m", "memdesk"]


def test_the_manual_lists_every_command_as_it_is():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run python -m tests.cli.reference"


def test_help_gives_the_daily_commands_first_and_every_command_once(run):
    assert sorted(main.list_commands(None)) == sorted(" ".join(MODULES.values()).split())
    assert re.search(r"\nEvery day:\n  inbox ", (told := run("--help", at=None).out))
    assert told.index("Every day") < told.index("Tidy files") < told.index("Options")


def test_every_link_in_the_manual_leads_somewhere():
    pages = [reference.PAGE.parents[1] / "README.md", *reference.PAGE.parent.glob("*.md")]
    for page in pages:
        prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            text = (page.parent / (target or page.name)).read_text(encoding="utf-8")
            headings = (re.sub(r"[^\w -]", "", line) for line in re.findall(r"(?m)^#+ (.*)", text))
            assert not anchor or anchor in [each.lower().replace(" ", "-") for each in headings], (
                page.name,
                anchor,
            )
    readme = pages[0].read_text(encoding="utf-8")
    assert [page.name for page in pages[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_help_has_examples(run, name):
    assert "Examples:" in run(name, "--help", at=None).out


def test_the_version_is_printed(run):
    assert run("--version", at=None).out == f"memdesk, version {__version__}\n"


def test_a_mistyped_command_draws_a_suggestion(run):
    outcome = run("refesh")
    assert (outcome.code, "Did you mean 'refresh'" in outcome.err) == (2, True)


def test_the_workbench_says_what_it_lacks(run, write, root):
    assert "no agent memory found" in run(root, at=None).err
    assert "does not exist" in run(root / "gone", at=None).err
    write({"MEMORY.md": "- one\n"})
    assert "needs a terminal" in run(root, at=None).err


def test_shared_options_may_stand_before_the_command(run, write, root):
    write({"MEMORY.md": "- one\n"})
    assert len(run("--root", root, "--json", "list", at=None).json) == 1


def test_an_unexpected_error_is_a_message(run, write, monkeypatch):
    monkeypatch.delenv("MEMDESK_DEBUG")
    monkeypatch.setattr("memdesk.store.scanner.Scanner.scan", lambda *_, **__: 1 / 0)
    outcome = run("list")
    assert (outcome.code, "unexpected ZeroDivisionError" in outcome.err) == (1, True)


def test_the_demo_is_written_only_into_an_empty_folder_and_fills_every_list(run, root):
    assert run("demo", root, "--write-only", at=None).code == 0
    written = tree(root)
    assert (run("demo", root, "--write-only", at=None).code, tree(root)) == (1, written)
    lists = ["inbox"], ["timeline", "uncovered"], ["changes", "--since", "HEAD~3"]
    assert all(run(*words, "--json").json for words in lists)


def test_a_closed_pipe_ends_a_listing_quietly(write, root):
    write({"MEMORY.md": "- one\n"})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*MEMDESK, "list", "--root", root], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_commands_complete_in_the_shell():
    asked = {"_MEMDESK_COMPLETE": "bash_complete", "COMP_WORDS": "memdesk staging pr", "COMP_CWORD": "2"}
    assert subprocess.run(MEMDESK, env=os.environ | asked, capture_output=True).stdout == b"plain,promote\n"


def test_a_command_imports_only_what_it_uses(write, root):
    write({"MEMORY.md": "- one\n"})
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "memdesk", "list", "--root", root],
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "memdesk.store.index.tables" in loaded
    assert not loaded & {"textual", "mcp", "watchfiles", "rich"}
