import os
import subprocess
import sys
from contextlib import nullcontext
from itertools import repeat
from zoneinfo import ZoneInfo

import psutil
import pytest

from memdesk.core.conflicts.detector import Detector
from memdesk.store import second_process
from memdesk.store.index import looking, reading_ahead
from memdesk.store.index.looking import Looker
from memdesk.store.index.reading_ahead import first_batches
from memdesk.store.memories import claim_preparing as preparing
from memdesk.store.memories import claims

NOTE = "---\nname: Café {0}\ntype: decision\ncreated: 2025-03-01 10:00\n---\nPort {0}. pass=hunter2x9\n"


@pytest.fixture
def files(ws, write, root, monkeypatch):
    monkeypatch.setattr(reading_ahead, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    write({"MEMORY.md": "- [a](n1.md)\n- Inline.\n"} | {f"n{n}.md": NOTE.format(n) for n in range(50)})
    (root / "binary.md").write_bytes(b"\xff\0")
    return list(ws.discovery.files().values())


def unsigned(looks):
    """A signature appears once its file is two seconds old, and a text is sent only to be saved."""
    return [found._replace(signature="", text=found.text if found.is_kept else None) for found in looks]


def read(looker, files):
    return unsigned(found for batch in first_batches(looker, files) for found in batch)


def test_another_process_finds_just_what_this_one_would(ws, files, monkeypatch):
    looker = Looker(ws.disk, ZoneInfo("Asia/Tokyo"))
    expected = unsigned(map(looker.look, files))
    monkeypatch.setattr(reading_ahead, "_FIRST_RUN", 0)
    monkeypatch.setattr(looking, "read_file", None)
    assert read(looker, files) == expected


def test_the_files_are_read_here_if_no_process_starts(ws, files, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(ws.root.folder / "missing"))
    looker = Looker(ws.disk, None)
    assert read(looker, files) == unsigned(map(looker.look, files))


def test_the_rest_is_read_here_if_the_other_process_dies(ws, files):
    looker, many = Looker(ws.disk, None), files * 10
    batches = first_batches(looker, many)
    first = next(batches)
    own_reader().kill()
    assert [found.file for batch in (first, *batches) for found in batch] == many


def test_a_scan_that_is_given_up_leaves_no_process(ws, files):
    batches = first_batches(Looker(ws.disk, None), files * 10)
    next(batches)
    reader = own_reader()
    del batches
    assert not reader.is_running()


def own_reader():
    return next(child for child in psutil.Process().children() if second_process.__name__ in child.cmdline())


def test_the_overview_loads_no_format_and_no_heavy_library():
    source = "import sys, memdesk.tui.app, memdesk.tui.panes.overview, memdesk.store.review.overview\n"
    done = subprocess.run(
        [sys.executable, "-c", source + "print(*sys.modules)"], capture_output=True, text=True
    )
    heavy = {"memdesk.core.formats", "sqlite_utils", "markdown_it", "yaml"}
    assert done.returncode == 0 and not heavy & set(done.stdout.split())


@pytest.fixture
def large_comparison(write, monkeypatch):
    monkeypatch.setattr(claims, "_MANY", 1)
    monkeypatch.setattr(claims, "_BATCH", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    write({"MEMORY.md": "- Use tabs.\n- Install with npm.\n- use tabs\n- Install with pnpm.\n"})


@pytest.mark.parametrize("helped", [True, False])
def test_a_large_comparison_needs_no_second_process(ws, large_comparison, monkeypatch, helped):
    indexed_here, index = [], Detector.index
    monkeypatch.setattr(Detector, "index", lambda self, text: indexed_here.append(text) or index(self, text))
    if not helped:
        monkeypatch.setattr(sys, "executable", str(ws.root.folder / "missing"))
    ws.scanner.scan()
    assert sorted(pair.kind for pair in ws.conflicts.all()) == ["conflict", "duplicate"]
    assert len(indexed_here) == (1 if helped else 4)


def test_what_was_prepared_of_a_memory_that_has_since_gone_is_not_indexed(
    ws, write, large_comparison, monkeypatch
):
    ws.scanner.scan()
    stale = preparing.prepare(ws.index, ws.settings, Detector(), [1, 2, 3, 4])
    write({"MEMORY.md": "- Ship on Fridays.\n- Keep it small.\n"})
    ws.index.wipe()
    ws.scanner.scan()
    sent = iter([repeat(stale), iter(())])
    monkeypatch.setattr(claims, "second_process", lambda *_: nullcontext(next(sent)))
    assert ws.conflicts.all() == []
    keys = " ".join(ws.index.column("SELECT keys FROM conflict_index"))
    assert "friday" in keys and "tab" not in keys
