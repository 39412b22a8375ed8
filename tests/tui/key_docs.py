"""Writes docs/keys.md from the key table: python -m tests.tui.key_docs"""

from pathlib import Path

from memdesk.tui.keys import ACTIONS, SCOPES

PAGE = Path(__file__).resolve().parents[2] / "docs" / "keys.md"
INTRODUCTION = """\
# Keys

<!-- Generated from tui/keys.py by `python -m tests.tui.key_docs`. -->

`?` shows the keys of the pane in view, and `ctrl+p` finds an action by name. An action applies to the
selected rows where it can take several, and otherwise to the row under the cursor. A selection is one
preview and one undo. `ctrl+c` always quits.

With the mouse, click a tab, a row or a hint in the footer. Double-click reads a row, ctrl+click selects it,
and the wheel scrolls. Most terminals select text while you hold shift.

## Your own keys

Name actions by id in your own settings file, `memdesk/config.toml` in your config folder (`~/.config` on
Linux). A project's `.memdesk.toml` cannot rebind keys.
Your keys replace the action's own, and are taken from any action that they would clash with.

```toml
[keys]
undo = "u"
conflicts.keep_a = ["a", "f1"]
```
"""


def render():
    parts = [INTRODUCTION, "## All keys\n\n| Where | Keys | Action | Id |\n|---|---|---|---|"]
    for scope, title in SCOPES.items():
        for number, action in enumerate(action for action in ACTIONS if action.scope == scope):
            keys = " ".join(f"`{key}`" for key in action.keys)
            parts.append(f"| {f'**{title}**' * (not number)} | {keys} | {action.label} | `{action.id}` |")
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.parent.mkdir(exist_ok=True)
    PAGE.write_text(render(), encoding="utf-8")
