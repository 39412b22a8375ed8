import os

import pytest

from memdesk.store.files import disk


@pytest.mark.parametrize("tick", [0, 600_000_000_000], ids=["old file", "within one tick"])
def test_an_edit_that_keeps_size_and_mtime_is_seen(ws, write, root, monkeypatch, tick):
    scanner = ws.scanner  # first, so that no module is loaded with the patched value
    monkeypatch.setattr(disk, "TICK_NS", tick)
    write({"MEMORY.md": "# Index\n", "a.md": "old"})
    before = (root / "a.md").stat()
    scanner.scan()
    while (root / "a.md").stat().st_ctime_ns == before.st_ctime_ns:
        write({"a.md": "new"})
        os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    if tick:  # as on a file system whose times did not move at all
        real = os.stat
        monkeypatch.setattr(os, "stat", lambda p, **k: before if str(p).endswith("a.md") else real(p, **k))
    assert scanner.scan() == {"a.md"}
    assert ws.memories.get("a.md").text == "new"


def test_a_scan_with_nothing_changed_reads_no_note(ws, write, monkeypatch):
    write({"MEMORY.md": "# Index\n", "a.md": "text"})
    ws.scanner.scan()
    monkeypatch.setattr(disk, "TICK_NS", 0)
    ws.scanner.scan()
    generation, read = ws.index.generation, []
    monkeypatch.setattr(ws.disk, "text", read.append)
    assert (ws.scanner.scan(), ws.index.generation) == (set(), generation)
    assert [path for path in read if path.endswith(".md")] == ["MEMORY.md"]  # to see whose it is


def test_a_scan_of_some_paths_notices_new_and_removed_files(ws, write, root):
    write({"MEMORY.md": "", "a.md": "a"})
    ws.scanner.scan()
    (root / "a.md").rename(root / "b.md")
    assert ws.scanner.scan(["a.md", "b.md"]) == {"a.md", "b.md"}
    assert ws.memories.keys() == ["b.md"]


@pytest.mark.parametrize("damage", ["deleted", "garbage", "pages"])
def test_a_deleted_or_corrupt_index_is_rebuilt_unasked(run, write, scratch, damage):
    write({"MEMORY.md": "".join(f"- item {n}\n" for n in range(300))})
    clean = run("list", "--json").json
    (index,) = (scratch / "store/cache").glob("index-*.db")
    data = index.read_bytes()
    index.unlink()
    if damage != "deleted":
        kept = len(data) // 2 if damage == "pages" else 0
        index.write_bytes(data[:kept] + b"\xab" * (len(data) - kept))
    assert run("list", "--json").json == clean


def test_damage_inside_the_index_of_conflicts_is_repaired_too(run, ws, write):
    write({"MEMORY.md": "- The retry limit is 3.\n"})
    run("conflicts", "list")
    ws.index.execute("UPDATE conflict_index_data SET block = x'ffffffffffffffff' WHERE id >= 10")
    ws.close()
    write({"MEMORY.md": "- The retry limit is 3.\n- The retry limit is 5.\n"})
    assert len(run("conflicts", "list", "--json").json) == 1
