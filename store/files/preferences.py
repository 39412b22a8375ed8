"""Choices that memdesk remembers for the person: the theme and the folders they trust."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from memdesk.core.errors import Refused
from memdesk.store.files.places import Places


def _is_trust(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(paths, list) and all(isinstance(path, str) for path in paths) for paths in value.values()
    )


_SHAPES: dict[str, tuple[Callable[[object], bool], str]] = {
    "theme": (lambda value: isinstance(value, str), "a theme's name"),
    "trusted": (_is_trust, "a list of folders for each project"),
}


@dataclass
class Preferences:
    _places: Places
    _warnings: list[str]

    def get(self, name: str) -> Any:
        try:
            return self._checked(name).get(name)
        except Refused as fault:
            self._warnings.append(str(fault))
            return None

    def set(self, name: str, value: object) -> None:
        """Refused while the file is mistyped, since writing would drop what the person put there."""
        text = json.dumps(self._checked(name) | {name: value})
        fresh = self._places.data / f"preferences.{os.getpid()}.tmp"
        fresh.touch(mode=0o600)
        fresh.write_text(text, encoding="utf-8")
        fresh.replace(self._places.preferences)

    def _checked(self, name: str) -> dict[str, Any]:
        path, (fits, shape) = self._places.preferences, _SHAPES[name]
        try:
            held = json.loads(path.read_bytes().strip() or b"{}")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, RecursionError) as error:
            raise Refused(f"{path} is not used: {error}; mend or delete it") from error
        if not isinstance(held, dict):
            raise Refused(f"{path} is not used: it must hold a JSON object; mend or delete it")
        if name in held and not fits(held[name]):
            raise Refused(f'{path}: "{name}" is not used: it must be {shape}; mend or delete it')
        return held
