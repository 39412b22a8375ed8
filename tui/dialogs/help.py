"""The page that `?` shows."""

from memdesk.tui.dialogs.pages import Page
from memdesk.tui.keymap import Keymap, shown
from memdesk.tui.keys import SCOPES
from memdesk.tui.lines import Hanging, Section, plain

_QUESTIONS = {
    "What needs me?": ["go.overview"],
    "What contradicts what? Have my own agent audit the memory": ["go.conflicts", "conflicts.audit"],
    "Why does it say this? When it came, and from where": ["go.memories", "memories.why"],
    "What does each agent load before my first prompt?": ["context"],
    "What changed this week?": ["go.changes", "changes.period"],
}
_UNSURE = ("? after a date", "Its order against a neighbour cannot be told")
_LEGENDS = {
    "overview": [("✗ ! ·", "An error; a warning; a suggestion"), ("sure", "Its fix needs no judgement")],
    "timeline": [
        ("○", "Uncovered: decided in a file, with no entry yet"),
        ("● ◐", "Adopted; proposed"),
        ("→ ↩ ✗", "Superseded; reverted; retracted"),
        _UNSURE,
    ],
    "staging": [
        ("±", "A change that an agent proposes"),
        ("● ◐", "A candidate seen in two sessions; in one"),
    ],
    "conflicts": [
        ("< > =", "A was stated before B; after it; in the same second"),
        ("?", "Their times do not say which is newer"),
    ],
    "memories": [_UNSURE, ("┃ in the meter", "The load limit: the agent never sees what lies past it")],
    "health": [("✗ ! ·", "An error; a warning; a hint. The tab counts the inbox's items")],
    "changes": [
        ("+ ~ -", "Added, edited or removed since you last marked it seen"),
        ("#", "An operation of memdesk's own journal"),
    ],
}


def _table(title: str, rows: list[tuple[str, str]]) -> Section:
    return Section(title, [Hanging(plain(f"{keys:15} ", "key"), plain(label)) for keys, label in rows])


class Help(Page):
    """The pane in view first, then common questions, what works everywhere, and the other panes."""

    def __init__(self, keymap: Keymap, pane: str) -> None:
        sections = [
            _table(SCOPES[scope], [(" ".join(map(shown, a.keys)), a.label) for a in keymap.within([scope])])
            for scope in dict.fromkeys([pane, "general", "go", "move", "dialog", "form", *SCOPES])
        ]
        ways = [(" then ".join(map(keymap.key, actions)), asked) for asked, actions in _QUESTIONS.items()]
        sections.insert(1, _table("To find out", ways))
        if pane in _LEGENDS:
            sections.insert(1, _table("Symbols", _LEGENDS[pane]))
        super().__init__(sections, widest=80)

    def press(self, key: str) -> bool:
        action = self.keymap.find(key, ["general"])
        if action and action.id == "help":
            self.do_cancel()
            return True
        return super().press(key)
