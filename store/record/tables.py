"""What the durable tables' columns hold, told by their names. `forget` and a move reach a new table by it.

`path`, as a word of the name, is a real path. `root` is a root's key or its folder, and `project` a
project id. Beside `path_a`, `key_a` is a memory's key in that file, and `quote_a` some of its words.
"""

from memdesk.store.database import SharedDatabase


def columns(durable: SharedDatabase) -> dict[str, list[str]]:
    """By table, leaving out those that SQLite and the migrations keep for themselves."""
    tables = (table for table in durable.db.tables if not table.name.startswith(("sqlite_", "_")))
    return {table.name: list(table.columns_dict) for table in tables}


def called(word: str, names: list[str]) -> list[str]:
    return [name for name in names if word in name.split("_")]


def columns_called(durable: SharedDatabase, word: str) -> list[tuple[str, str]]:
    """Each with its table."""
    return [(table, name) for table, names in columns(durable).items() for name in called(word, names)]


def rekey(durable: SharedDatabase, column: str, old: str, new: str) -> None:
    """In every table that has the column. Where both values have a row, that of `new` stays."""
    for table, names in columns(durable).items():
        if column in names and old != new:
            durable.db.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", [new, old])
            durable.table(table).delete_where(f"{column} = ?", [old])
