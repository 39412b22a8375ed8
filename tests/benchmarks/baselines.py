"""The programs that every figure is a ratio to. Each is given as source, so that it imports nothing else."""

FLOOR = """
import pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.md"):
    path.read_text(encoding="utf-8")
"""

EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("ready")
Empty().run()
"""

BARE_LIST = """
from textual.app import App
from textual.widgets import OptionList
class Bare(App):
    CSS = "OptionList { height: 1fr; max-height: 100%; }"
    BINDINGS = [("j", "down")]
    def compose(self):
        yield OptionList(*(f"row {n} " + "of text " * 9 for n in range(400)))
    def action_down(self):
        self.query_one(OptionList).action_cursor_down()
Bare().run()
"""
