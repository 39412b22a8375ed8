"""The places outside the root that the person has allowed a project to point to."""

from dataclasses import dataclass
from pathlib import Path

from memdesk.store.files.preferences import Preferences
from memdesk.store.files.root import Root


@dataclass
class Trust:
    _root: Root
    _preferences: Preferences

    def places(self) -> list[Path]:
        """A linked work tree also has what its main checkout has."""
        trusted = self._preferences.get("trusted") or {}
        owners = dict.fromkeys(map(str, (self._root.folder, self._root.main_tree)))
        return [Path(path) for owner in owners for path in trusted.get(owner, ())]

    def allows(self, path: Path) -> bool:
        return any(path.is_relative_to(folder) for folder in (self._root.folder, *self.places()))

    def add(self, path: Path) -> None:
        trusted = self._preferences.get("trusted") or {}
        trusted[str(self._root.folder)] = sorted(map(str, {*self.places(), path.resolve()}))
        self._preferences.set("trusted", trusted)
