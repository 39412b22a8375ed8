import os
import sys
import threading

import pytest

from memdesk.store.head_start import head_start


@pytest.fixture(autouse=True)
def two_cores_and_a_note(write, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    write({"MEMORY.md": "- The port is 80.\n- Be kind.\n"})


def titles(ws):
    return sorted(memory.title for memory in ws.index.memories())


@pytest.fixture(params=[1, 2], ids=["forked", "beside threads"])
def threads(request, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: request.param)


def no_fork():
    raise BlockingIOError


def test_another_process_fills_a_new_index(ws, root, threads):
    with head_start(ws, root) as wait:
        wait(lambda done, total: None)
    assert titles(ws) == ["Be kind.", "The port is 80."]


def test_a_workspace_whose_store_is_open_is_not_forked(ws, root, monkeypatch, threads):
    monkeypatch.setattr(os, "fork", no_fork)
    assert ws.durable.connection
    with head_start(ws, root) as wait:
        wait(lambda done, total: None)
    assert titles(ws) == ["Be kind.", "The port is 80."]


def test_the_next_scan_does_the_work_if_no_process_starts(ws, root, monkeypatch, threads):
    monkeypatch.setattr(os, "fork", no_fork)
    monkeypatch.setattr(sys, "executable", str(root / "missing"))
    with head_start(ws, root) as wait:
        wait(lambda done, total: None)
    assert titles(ws) == []
    ws.scanner.scan()
    assert titles(ws) == ["Be kind.", "The port is 80."]


def test_an_index_needs_no_head_start(ws, root):
    ws.scanner.scan()
    with head_start(ws, root) as wait:
        assert wait is None
