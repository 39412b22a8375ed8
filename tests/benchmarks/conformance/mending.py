"""A broken project for each cause of `never-loads`, and what `memdesk fix` makes of it."""

from click.testing import CliRunner

from memdesk.cli.main import main
from tests.benchmarks.conformance.projects import SOURCE, Sample
from tests.support import commit, git, tree

MARK = "zmarkq"
"""The agent must send it after the fix, and not before."""
_TEXT = f"# Rules\n\n- Lint first.\n- Sign tags.\n- Write docs.\n- Squash.\n- Use {MARK}.\n"
_HEADER = f"---\nname: {MARK}\ndescription: Use {MARK} for a release.\n---\n"
_RENAMED = "lib/old/app.ts"
BROKEN = (
    ("claude", {".claude/rules/a.md": f"---\npaths: lib/old/**\n---\n{_TEXT}", _RENAMED: "export {}\n"}),
    ("claude", {".claude/rules/a.md": f"---\npaths: ./src/**\n---\n{_TEXT}"}),
    ("claude", {"CLAUDE.md": "See AGENTS.md.\n", "AGENTS.md": _TEXT}),
    ("claude", {"CLAUDE.md": "@docs/our style.md\n", "docs/our style.md": _TEXT}),
    ("claude", {"CLAUDE.md": "Keep to the style (@style.md).\n", "style.md": _TEXT}),
    ("claude", {".claude/rules/a.mdc": _TEXT}),
    ("claude", {".claude/skills/a.md": _HEADER}),
    ("claude", {".claude/skills/a/SKILL.md": f"# A\n\nUse {MARK} for a release.\n"}),
    ("claude", {".claude/agents/a.md": _HEADER.replace("release.", "release.\n<example>\nHi\n</example>")}),
    ("codex", {"AGENTS.md": "@CLAUDE.md\n", "CLAUDE.md": _TEXT}),
    ("codex", {"agents.md": _TEXT}),
    ("codex", {".agents/skills/a/SKILL.md": f"\ufeff{_HEADER}"}),
    ("gemini", {"GEMINI.md": "@style.md: keep to it\n", "style.md": _TEXT}),
    ("gemini", {"GEMINI.md": "See AGENTS.md.\n", "AGENTS.md": _TEXT}),
    ("gemini", {".gemini/GEMINI.md": _TEXT}),
    ("gemini", {".gemini/skills/a/SKILL.md": f"\n{_HEADER}"}),
)


def before_and_after(agent, files, root):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    commit(root)
    if _RENAMED in files:
        (root / SOURCE).parent.mkdir(parents=True)
        git(root, "mv", _RENAMED, SOURCE)
        commit(root)
    for fixed in (False, True):
        if fixed:
            CliRunner().invoke(main, ["fix", "never-loads", "--root", str(root)])
        made = Sample(agent, 0)
        made.files |= {name: data.decode() for name, data in tree(root).items()}
        yield made
