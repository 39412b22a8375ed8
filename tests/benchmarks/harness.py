"""Runs programs as a person would, with a scratch home, and times them. POSIX only."""

import contextlib
import fcntl
import os
import pty
import re
import resource
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

import psutil

MEMDESK = [sys.executable, "-P", "-m", "memdesk"]  # -P: import nothing from a repository that is measured
FIRST_ITEM = r"▸ [✗!·] |Nothing needs you"
_ESCAPE = re.compile(rb"\x1b(?:\[[0-9;?<>=$ ]*[A-Za-z]|\][^\x07]*\x07)")


def fresh_environment(scratch):
    """With an empty store, and keeping bytecode as an installed program does."""
    home = Path(tempfile.mkdtemp(dir=scratch))
    dropped = "XDG_", "CLAUDE_", "PYTHONDONTWRITEBYTECODE"
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    folders = {"HOME": home, "CLAUDE_CONFIG_DIR": home / "claude", "MEMDESK_HOME": home / "store"}
    return kept | {name: str(path) for name, path in folders.items()} | {"TERM": "xterm-256color"}


def timed(words, environment, ok=(0,), seconds=600, memory=None):
    def cap():
        if memory:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    start = time.perf_counter()
    done = subprocess.run(
        words,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        timeout=seconds,
        preexec_fn=cap,
    )
    if done.returncode not in ok or b"Traceback" in done.stderr or b"unexpected" in done.stderr:
        raise RuntimeError(f"{words} failed: {done.stderr[-500:].decode()}")
    return time.perf_counter() - start


class Terminal(contextlib.AbstractContextManager):
    """A program on a 120×36 pseudo-terminal."""

    def __init__(self, words, environment):
        self._screen, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        self.started = time.perf_counter()
        self._process = subprocess.Popen(words, env=environment, stdin=child, stdout=child, stderr=child)
        os.close(child)

    def until(self, pattern, since=None, seconds=300):
        """Seconds until the program draws text that matches."""
        since, drawn = since or time.perf_counter(), b""
        while not re.search(pattern, _ESCAPE.sub(b"", drawn).decode(errors="ignore")):
            if not select.select([self._screen], [], [], seconds)[0]:
                raise TimeoutError(f"never drawn: {pattern}")
            drawn = drawn[-20_000:] + os.read(self._screen, 65536)
        return time.perf_counter() - since

    def press(self, key, pattern, rest=0.02):
        self.drain(rest)
        since = time.perf_counter()
        os.write(self._screen, key.encode())
        return self.until(pattern, since, seconds=30)

    def drain(self, quiet):
        while select.select([self._screen], [], [], quiet)[0]:
            os.read(self._screen, 65536)

    def settle(self):
        """Wait until the background work is done."""
        process, before = psutil.Process(self._process.pid), -1
        while (used := sum(process.cpu_times()[:2])) - before > 0.1 or any(
            map(_is_alive, process.children())
        ):
            before = used
            self.drain(1.5)

    def quit(self):
        """The most memory that the program held, in MB."""
        os.write(self._screen, b"\x03")
        with contextlib.suppress(OSError):
            self.drain(60)
        peak = os.wait4(self._process.pid, 0)[2].ru_maxrss
        return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._screen)


def _is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def python(source, *words):
    return [sys.executable, "-c", source, *words]


def start_time(words, environment, pattern):
    with Terminal(words, environment) as terminal:
        return terminal.until(pattern, terminal.started)
