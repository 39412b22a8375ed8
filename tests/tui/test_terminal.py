"""The real program on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

termios = pytest.importorskip("termios")
LEAVES_ALTERNATE_SCREEN = b"\x1b[?1049l"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 30)[0], f"never wrote {wanted}"
        seen += os.read(terminal, 65536)
    return seen


@contextmanager
def running(root, prelude="", stderr=None):
    ours, theirs = os.openpty()
    modes = termios.tcgetattr(theirs)
    process = subprocess.Popen(
        [sys.executable, "-c", f"{prelude}\nfrom memdesk.cli.main import main\nmain()", str(root)],
        stdin=theirs,
        stdout=theirs,
        stderr=stderr or theirs,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
    )
    try:
        yield ours, process
        assert termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(("way", "status"), [(b"q", 0), (b"\x03", 0), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_every_way_of_leaving_restores_the_terminal_though_stderr_is_a_file(
    way, status, write, root, scratch
):
    write({"MEMORY.md": "- Rye.\n"})
    with (scratch / "log").open("wb") as log, running(root, stderr=log) as (terminal, process):
        read_until(terminal, b"Needs you")
        if isinstance(way, bytes):
            os.write(terminal, way)
        else:
            process.send_signal(getattr(signal, way))
        read_until(terminal, LEAVES_ALTERNATE_SCREEN)
        assert process.wait(30) == status
    assert (scratch / "log").read_bytes() == b""


@pytest.mark.parametrize("signalled", [False, True])
def test_the_workbench_exits_when_its_terminal_goes_away(signalled, write, root, scratch):
    write({"MEMORY.md": "- Rye.\n"})
    ours, theirs = os.openpty()
    with (scratch / "log").open("wb") as log:
        command = [sys.executable, "-m", "memdesk", str(root)]
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=log, start_new_session=True)
    try:
        read_until(ours, b"Overview")
        os.close(ours)
        if signalled:
            process.send_signal(signal.SIGHUP)
        assert process.wait(30) == 129
    finally:
        process.kill()
        os.close(theirs)
    assert (scratch / "log").read_bytes() == b""


def test_a_crash_is_reported_without_memory_text(write, root, monkeypatch):
    write({"MEMORY.md": "- Rye.\n"})
    monkeypatch.delenv("MEMDESK_DEBUG")
    fault = "from memdesk.tui.panes.memories import MemoriesPane as P\nP.row = lambda _, item, at: int('Rye')"
    with running(root, fault) as (terminal, process):
        read_until(terminal, b"Needs you")
        os.write(terminal, b"5")
        seen = read_until(terminal, b"met a fault")
        assert process.wait(30) == 1
    assert b"Rye" not in seen.partition(LEAVES_ALTERNATE_SCREEN)[2]
