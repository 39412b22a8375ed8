"""An item of the inbox: one decision, about findings that share a cause and take one answer."""

from typing import Any, NamedTuple

USUAL = "fix"
"""The action that gives each finding its own usual fix, where those differ."""


class Action(NamedTuple):
    name: str
    label: str
    sure: bool = False


class Item(NamedTuple):
    """`keys` are its findings'. `loads` is the most that any of its files has. A `row` of `pane` knows more.

    `usual` names the action to take when none is named, if there is one.
    """

    id: str
    title: str
    why: str
    loads: str
    level: str
    pane: str
    row: str
    usual: str
    keys: tuple[str, ...]
    paths: tuple[str, ...]
    actions: tuple[Action, ...]

    @property
    def sure(self) -> bool:
        return any(action.sure for action in self.actions)

    @classmethod
    def decode(cls, fields: Any) -> "Item":
        *words, keys, paths, actions = fields
        return cls._make((*words, tuple(keys), tuple(paths), tuple(map(Action._make, actions))))
