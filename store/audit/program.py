"""The person's own agent, started as a program that reads a prompt and prints an answer."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import IO, NamedTuple

from memdesk.core.answers import MAX_ANSWER
from memdesk.core.errors import Refused
from memdesk.core.packets import escaped
from memdesk.core.patterns import compile_late
from memdesk.core.text import clip, printable, squeeze

SECONDS = 900
# For any program, since a command of the person's may start Claude Code too.
_NO_ATTACHMENTS = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
_LOG_IN = compile_late(
    r"\b(?:log|sign)(?:ged|ed)?[ -]?in\b|authenticat|unauthori[sz]ed|\b(?:api|no) key", re.I
)


class Stopped(Exception):
    """The person stopped the audit."""


class Program(NamedTuple):
    """`caution` is what the person should know before agreeing.

    `prepare` may write beside its empty working folder, and gives variables for its environment.
    """

    words: list[str]
    caution: str
    prepare: Callable[[Path], dict[str, str]] | None = None

    def __str__(self) -> str:
        return shlex.join(self.words)

    def ask(self, prompt: str, seconds: float, stop: Event) -> str:
        """Files stand in for pipes, so that neither a program that never reads nor its children can block."""
        with (
            TemporaryDirectory(prefix="memdesk-audit-", ignore_cleanup_errors=True) as scratch,
            TemporaryFile() as given,
            TemporaryFile() as out,
            TemporaryFile() as err,
        ):
            given.write(escaped(prompt).encode(errors="replace"))
            given.seek(0)
            os.mkdir(folder := os.path.join(scratch, "empty"))
            variables = self.prepare(Path(scratch)) if self.prepare else {}
            try:
                # In a session of its own it has no terminal to ask on, and its children can be ended with it.
                process = subprocess.Popen(
                    self.words,
                    stdin=given,
                    stdout=out,
                    stderr=err,
                    cwd=folder,
                    env=os.environ | _NO_ATTACHMENTS | variables | {"PWD": folder},
                    start_new_session=True,
                )
            except OSError as error:
                raise Refused(f"{self.words[0]} could not be started: {error.strerror}") from None
            try:
                failure = _awaited(process, seconds, stop, out, err)
            finally:
                _end(process)
            answer, complaint = _read(out), _read(err)
        if failure or not answer.strip():
            name = os.path.basename(self.words[0])
            raise Refused(f"{name} {failure or 'printed no answer'}{last_words(answer + complaint)}")
        return answer


def last_words(output: str) -> str:
    """The end of what a program printed, to follow a message."""
    said = printable(clip(squeeze(output.strip()[-200:]), 200))
    advice = "; run it by itself once to log in" if _LOG_IN.search(output[-1000:]) else ""
    return f" (it said: {said}){advice}" if said else ""


def _awaited(process: subprocess.Popen[bytes], seconds: float, stop: Event, *outputs: IO[bytes]) -> str:
    """How it failed, if it did."""
    deadline = time.monotonic() + seconds
    while True:
        code = process.poll()
        if any(os.fstat(output.fileno()).st_size > MAX_ANSWER for output in outputs):
            return f"printed more than the limit of {MAX_ANSWER:,} bytes"
        if code is not None:
            return f"failed with exit code {code}" if code else ""
        if time.monotonic() > deadline:
            return f"timed out after {seconds:g} seconds"
        if stop.wait(0.02):
            raise Stopped


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _read(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(MAX_ANSWER).decode(errors="replace")
