"""Bringing the durable database up to this release's schema, behind a backup."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from memdesk.store.database import BUSY_SECONDS, SharedDatabase, schemas
from memdesk.store.record.failures import StoreError, damaged, explained
from memdesk.store.record.lock import Lock

if TYPE_CHECKING:
    from sqlite_utils import Database

# Checking every page would slow each start of a larger store; there, damage shows when it is met.
CHECKED_BYTES = 4 << 20
MIGRATIONS_TABLE = "_sqlite_migrations"  # where sqlite-utils records them


def migrate(database: SharedDatabase) -> None:
    known = dict(schemas("durable_"))
    with explained(database.path):
        if _applied(database.path, known) != set(known):
            with Lock(database.path.with_suffix(".migrating")):
                _migrate(database, known)


def backups(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}.backup-*"))


def _applied(path: Path, known: dict[str, str]) -> set[str]:
    """The migrations that the file has had. Writes nothing."""
    if not path.exists():
        return set()
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as probe:
        probe.execute("PRAGMA query_only = ON")
        probe.execute("BEGIN")
        tables = {name for (name,) in probe.execute("SELECT name FROM sqlite_master")}
        applied: set[str] = set()
        if MIGRATIONS_TABLE in tables:
            applied = {name for (name,) in probe.execute(f"SELECT name FROM {MIGRATIONS_TABLE}")}
        if applied - set(known) or probe.execute("PRAGMA user_version").fetchone()[0] > len(known):
            raise StoreError(f"{path} was written by a newer memdesk and is left untouched; upgrade memdesk")
        if tables and not applied:
            raise damaged(path, "it is not a memdesk database")
        if path.stat().st_size <= CHECKED_BYTES:
            verdict = probe.execute("PRAGMA quick_check(1)").fetchone()[0]
            if verdict != "ok":
                raise damaged(path, verdict.splitlines()[-1])
    return applied


def _migrate(database: SharedDatabase, known: dict[str, str]) -> None:
    from sqlite_utils import Migrations

    applied = _applied(database.path, known)
    if applied == set(known):
        return
    if not database.path.exists():
        # Left by a database that was deleted, perhaps under a process that still holds them.
        for suffix in ("-wal", "-shm"):
            Path(f"{database.path}{suffix}").unlink(missing_ok=True)
    elif applied:
        backup = database.path.with_name(f"{database.path.name}.backup-{len(applied)}")
        backup.unlink(missing_ok=True)
        backup.touch(0o600)
        database.db.execute("VACUUM INTO ?", [str(backup)])
    migrations = Migrations("durable")
    for name, script in known.items():
        migrations(name=name)(_running(database, script))
    with database.transaction():
        migrations.apply(database.db)
        database.db.execute(f"PRAGMA user_version = {len(known)}")


def _running(database: SharedDatabase, script: str) -> Callable[["Database"], None]:
    def run(_: "Database") -> None:
        database.run_script(script)

    return run
