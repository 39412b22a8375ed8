"""The real program on a pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys

import pytest

termios = pytest.importorskip("termios")
LEAVES_ALTERNATE_SCREEN = b"\x1b[?1049l"


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([terminal], [], [], 30)[0], f"never wrote {wanted}"
        seen += os.read(terminal, 65536)


@pytest.mark.parametrize(("way", "status"), [(b"q", 0), (b"\x03", 0), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_every_way_of_leaving_restores_the_terminal(way, status, write, root):
    write({"MEMORY.md": "- Rye.\n"})
    ours, theirs = os.openpty()
    modes = termios.tcgetattr(theirs)
    process = subprocess.Popen(
        [sys.executable, "-m", "memdesk", str(root)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
    )
    try:
        read_until(ours, b"Rye.")
        if isinstance(way, bytes):
            os.write(ours, way)
        else:
            process.send_signal(getattr(signal, way))
        read_until(ours, LEAVES_ALTERNATE_SCREEN)
        assert process.wait(30) == status
        assert termios.tcgetattr(theirs) == modes
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
