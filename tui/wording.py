"""Retells the store's messages, which are worded for the command line, for a person in the workbench."""

import re
from contextlib import suppress
from dataclasses import replace

from memdesk.core.plan import Plan
from memdesk.core.text import clip, squeeze
from memdesk.store.workspace import Workspace
from memdesk.tui.keymap import Keymap

_TITLE = 44
_MOST_NOTES = 50
_HASHED_ID = re.compile(r"(?<![^\s(])(?:\S+#)?[0-9a-f]{8}(?:~\d+)?(?![^\s,;:)])")
_REWORDED = (
    (r"^no (memory|candidate) has the id \S+; `memdesk .*", r"that \1 is no longer in its file"),
    (r"; `memdesk [a-z ]+` (?:lists|shows) .*", ""),
    (r"^say where it goes with --into and a folder", "there is no memory folder here to put it in"),
    (r"; archiving it takes --force", ""),
    (r" as conflict [0-9a-f]{10}$", " as a conflict"),
    (r"\brevision [0-9a-f]{8}$", "that version"),
    (r"^(.+) is no longer in \1$", r"\1 is gone"),
)
_KEYS = {
    "`memdesk stamp --index`": ("memories.stamp_index", "Memories"),
    "`memdesk supersede`": ("memories.supersede", "Memories"),
}


class Wording:
    def __init__(self, ws: Workspace, keymap: Keymap) -> None:
        self._ws, self._keymap = ws, keymap

    def message(self, text: str) -> str:
        """With keys for commands, and titles for the ids that are hashes."""
        for pattern, words in _REWORDED:
            text = re.sub(pattern, words, text)
        for command, (action, pane) in _KEYS.items():
            text = text.replace(command, f"{self._keymap.key(action)} in {pane}")
        return _HASHED_ID.sub(self._title, text)

    def plan(self, plan: Plan) -> Plan:
        """Only to be shown: the journal keeps the ids. Call it before the write, which may change them."""
        notes = (*map(self.message, plan.notes[:_MOST_NOTES]), *plan.notes[_MOST_NOTES:])
        return replace(plan, summary=_capitalised(self.message(plan.summary)), notes=notes)

    def _title(self, id: re.Match[str]) -> str:
        with suppress(Exception):  # the message may be about a store that cannot be read
            if memory := self._ws.memories.find(id[0]):
                return f"“{clip(squeeze(memory.title), _TITLE).removesuffix('.')}”"
        return id[0]


def _capitalised(message: str) -> str:
    """Unless it begins with a path or an id, whose case matters."""
    return message[:1].upper() + message[1:] if message.partition(" ")[0].isalpha() else message
