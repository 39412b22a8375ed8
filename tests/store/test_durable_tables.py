"""Every durable table is reached by `forget` and by a move, a new one too: see store/record/tables.py."""

import json

import pytest

from memdesk.store.erasure.rows import CUT
from memdesk.store.files.root import Root
from memdesk.store.record.tables import called, columns

SECRET = "The vault opens\nwith «swordfish»."
NEW_TABLE = "CREATE TABLE later (root TEXT, path_a TEXT, key_a TEXT, quote_a TEXT, data TEXT, count INTEGER)"


@pytest.fixture
def tables(ws):
    """Those that have no treatment of their own."""
    ws.durable.db.execute(NEW_TABLE)
    ws.durable.db.execute("PRAGMA foreign_keys = OFF")
    ws.durable.db.execute("PRAGMA ignore_check_constraints = ON")
    return {table: names for table, names in columns(ws.durable).items() if table not in CUT}


def fill(ws, table, number, **given):
    types = ws.durable.table(table).columns_dict
    row = {name: f"v{number}" if kind is str else number for name, kind in types.items()}
    ws.durable.table(table).insert(row | given)


def test_no_column_hides_a_path_or_a_text(ws, tables):
    for table, names in tables.items():
        assert bytes not in ws.durable.table(table).columns_dict.values(), f"forget cannot read {table}"
        for word in ("file", "files", "folder", "dir", "home", "paths"):
            texts = [
                name for name in called(word, names) if ws.durable.table(table).columns_dict[name] is str
            ]
            assert not texts, f"{table}: a real path goes in a column called path"


def test_forget_reaches_every_text_column(ws, write, tables):
    write({"MEMORY.md": "", "vault.md": SECRET})
    ws.scanner.scan()
    note = ws.disk.real("vault.md")
    for table, names in tables.items():
        texts = [name for name, kind in ws.durable.table(table).columns_dict.items() if kind is str]
        for number, name in enumerate(texts, 1):
            fill(ws, table, number, **{name: note if name in called("path", names) else json.dumps([SECRET])})
    fill(ws, "later", 99, data="Unrelated.")
    ws.erasure.forget("vault.md")
    left = {table: json.dumps(list(ws.durable.table(table).rows)) for table in tables}
    assert [table for table, rows in left.items() if "swordfish" in rows or "vault.md" in rows] == []
    assert ws.durable.pluck("later", "data", "1") == ["Unrelated."]


def test_forget_takes_a_short_quote_of_an_entry_and_leaves_its_neighbour(ws, write, tables):
    write({"MEMORY.md": "- The port is 4711 for now.\n- Use tabs.\n"})
    ws.scanner.scan()
    entry, path = next(m for m in ws.memories.all() if "4711" in m.text), ws.disk.real("MEMORY.md")
    for number, given in enumerate([{"quote_a": "4711"}, {"key_a": entry.key}, {"quote_a": "tabs"}]):
        fill(ws, "later", number, path_a=path, **given)
    ws.erasure.forget(entry.id)
    assert ws.durable.pluck("later", "quote_a", "1") == ["tabs"]


def test_a_move_reaches_every_path_root_and_project(ws, root, scratch, tables):
    old = scratch / "old"
    for table, names in tables.items():
        then = {"root": Root(old, None).key, "project": f"path:{old}"}
        given = {name: then[name] for name in then.keys() & names}
        fill(ws, table, 1, **given, **dict.fromkeys(called("path", names), str(old / "a.md")))
    with ws.durable.transaction():
        ws.relocation.apply([(str(old), str(root))])
    for table in tables:
        (row,) = ws.durable.table(table).rows
        assert str(old) not in str(row) and Root(old, None).key not in row.values(), table
