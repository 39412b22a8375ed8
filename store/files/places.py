"""Where memdesk keeps its own state: folders that only the user can read."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from memdesk.core.text import digest


@dataclass(frozen=True)
class Places:
    _data: Path
    _cache: Path

    @classmethod
    def of(cls, home: Path | None = None) -> "Places":
        if chosen := home or os.environ.get("MEMDESK_HOME"):
            folder = Path(chosen).expanduser().resolve()
            return cls(folder, folder / "cache")
        return cls(platformdirs.user_data_path("memdesk"), platformdirs.user_cache_path("memdesk"))

    @property
    def data(self) -> Path:
        return _private(self._data)

    @property
    def cache(self) -> Path:
        if self._cache.parent == self._data:
            _private(self._data)
        return _private(self._cache)

    @property
    def durable(self) -> Path:
        return self.data / "memdesk.db"

    @property
    def lock(self) -> Path:
        return self.data / "write.lock"

    @property
    def preferences(self) -> Path:
        return self._data / "preferences.json"

    def durable_state(self) -> list[tuple[int, int]]:
        """It differs after any process has written to the durable database."""
        paths = self.durable, self.durable.with_name(f"{self.durable.name}-wal")
        return [(stat.st_mtime_ns, stat.st_size) for stat in (path.stat() for path in paths if path.exists())]

    def queue(self, project: Path) -> Path:
        """The folder for a project's staging queue where git must not take it. It need not exist."""
        return self._data / "queues" / digest(str(project), 12)

    def index(self, key: str) -> Path:
        return self.cache / f"index-{key}.db"

    def indexes(self) -> list[Path]:
        return sorted(self.cache.glob("index-*.db"))

    def holds(self, folder: Path) -> bool:
        return folder in (self._data, self._cache)


def user_settings_file() -> Path:
    return platformdirs.user_config_path("memdesk") / "config.toml"


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
