"""The key table with a person's own keys laid over it."""

from collections.abc import Iterable, Mapping, Sequence

from textual.events import Key

from memdesk.tui.keys import ACTIONS, Action

_SHOWN = {
    "escape": "esc",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pagedown": "pgdn",
    "pageup": "pgup",
}
_TYPED = {shown: name for name, shown in _SHOWN.items()}


def key_name(event: Key) -> str:
    """As the table spells it: a visible character stands for itself."""
    return event.character if event.is_printable and event.character and event.key != "space" else event.key


def shown(key: str) -> str:
    return _SHOWN.get(key, key)


class Keymap:
    def __init__(self, own: Mapping[str, str | Sequence[str]]) -> None:
        self.warnings = [
            f'The [keys] setting names no action "{name}"; docs/keys.md lists them.'
            for name in own
            if name not in {action.id for action in ACTIONS}
        ]
        self._own = {name: _parse(keys) for name, keys in own.items()}
        self._changed = [action for action in ACTIONS if action.id in own]
        self._by_id = {action.id: self._rebound(action) for action in ACTIONS}

    def _rebound(self, action: Action) -> Action:
        """A key that the person gave to one action is taken from the others that it would clash with."""
        if action.id in self._own:
            return action._replace(keys=self._own[action.id])
        taken = {key for other in self._changed if other.meets(action) for key in self._own[other.id]}
        return action._replace(keys=tuple(key for key in action.keys if key not in taken))

    def within(self, scopes: Iterable[str]) -> list[Action]:
        return [action for scope in scopes for action in self._by_id.values() if action.scope == scope]

    def find(self, key: str, scopes: Iterable[str]) -> Action | None:
        return next((action for action in self.within(scopes) if key in action.keys), None)

    def label(self, action_id: str) -> str:
        return self._by_id[action_id].label

    def key(self, action_id: str) -> str:
        """The key to name in a hint."""
        keys = self._by_id[action_id].keys
        return shown(keys[0]) if keys else "(palette)"


def _parse(keys: str | Sequence[str]) -> tuple[str, ...]:
    if isinstance(keys, str):
        keys = [keys] if len(keys) == 1 else keys.split(",")
    names = (key.strip() or "space" for key in keys if key)
    return tuple(name if len(name) == 1 else _TYPED.get(name.lower(), name.lower()) for name in names)
