"""A new check, with its explanation and its fix, is one file and no other edit."""

import importlib
import sys

import pytest

from memdesk.core.health import rules
from memdesk.store.review.registry import all_rules
from tests.cli import reference
from tests.tui.driver import Driver

RULE = """
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix
from memdesk.core.health.rule import Rule, about


def _lower(repair):
    for file, _ in repair.by_file():
        repair.draft.replace(file.path, repair.draft.text(file.path).lower())


LOWER = Fix("lower", "write it in small letters", "calm {}", "line", _lower)

RULE = Rule(
    code="shouting",
    level=Level.WARNING,
    harm=Harm.WRONG,
    summary="A memory is all capitals.",
    explanation="Agents overreact to capitals.",
    title=("memory shouts", "memories shout"),
    fixes=(LOWER,),
    in_folder=lambda survey: (about(m, "it is all capitals", LOWER) for m in survey.live if m.text.isupper()),
)
"""


@pytest.fixture
def new_rule(tmp_path, monkeypatch):
    def register():
        all_rules.cache_clear()
        importlib.reload(importlib.import_module("memdesk.cli.fix"))  # its option lists the fixes

    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/shouting.py").write_text(RULE)
    with monkeypatch.context() as patch:
        patch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path / "rules")])
        register()
        yield
    del sys.modules[f"{rules.__name__}.shouting"]
    register()


def test_one_file_reaches_check_sarif_brief_the_manual_and_the_workbench(new_rule, write, run, ws, root):
    write({"CLAUDE.md": "- NEVER USE TABS.\n"})
    assert "[shouting]" in run("check", "--code", "shouting").out
    (declared,) = run("check", "--format", "sarif").json["runs"][0]["tool"]["driver"]["rules"]
    assert declared["id"] == "shouting" and "Agents overreact to capitals." in declared["help"]["text"]
    assert "CLAUDE.md:1 it is all capitals" in run("brief").out
    assert "| `shouting` | warning | A memory is all capitals. | `lower` |" in reference.checks_page()
    assert "+- never use tabs." in run("fix", "shouting", "--with", "lower", "--dry-run").out
    ui = Driver.on(ws)
    try:
        assert (
            "Agents overreact to capitals." in ui.text and "write it in small letters" in ui.press("6").text
        )
        assert "Nothing needs you" in ui.press("0", "enter").text
    finally:
        ui.close()
    assert (root / "CLAUDE.md").read_text() == "- never use tabs.\n"


def test_the_manuals_table_of_checks_is_current():
    assert reference.CHECKS.read_text(encoding="utf-8") == reference.checks_page()
