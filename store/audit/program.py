"""The person's own agent, started as a program that reads a prompt and prints an answer."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import IO, NamedTuple

from memdesk.core.answers import MAX_ANSWER
from memdesk.core.errors import Malformed, Refused
from memdesk.core.packets import escaped
from memdesk.core.text import clip, printable, squeeze
from memdesk.store.files.settings import Settings

SECONDS = 900
# docs/audit.md cites the source of each flag. The last word takes the model, and goes if none is named.
PRESETS = {
    "claude": '-p --safe-mode --tools "" --disallowedTools "mcp__*" --no-session-persistence --model={}',
    "llm": "prompt --no-log --model={}",
    "ollama": "run --nowordwrap {}",
}
# For any program, since a command of the person's may start Claude Code too.
_NO_ATTACHMENTS = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
_LOG_IN = re.compile(r"\b(?:log|sign)(?:ged|ed)?[ -]?in\b|authenticat|unauthori[sz]ed|\b(?:api|no) key", re.I)


class Stopped(Exception):
    """The person stopped the audit."""


class Program(NamedTuple):
    """`caution` is what the person should know before agreeing."""

    words: list[str]
    caution: str

    def __str__(self) -> str:
        return shlex.join(self.words)

    def ask(self, prompt: str, seconds: float, stop: Event) -> str:
        """Files stand in for pipes, so that neither a program that never reads nor its children can block."""
        with (
            TemporaryDirectory(prefix="memdesk-audit-", ignore_cleanup_errors=True) as folder,
            TemporaryFile() as given,
            TemporaryFile() as out,
            TemporaryFile() as err,
        ):
            given.write(escaped(prompt).encode(errors="replace"))
            given.seek(0)
            try:
                # In a session of its own it has no terminal to ask on, and its children can be ended with it.
                process = subprocess.Popen(
                    self.words,
                    stdin=given,
                    stdout=out,
                    stderr=err,
                    cwd=folder,
                    env=os.environ | _NO_ATTACHMENTS | {"PWD": folder},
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


def preset(name: str) -> Program:
    """`NAME`, or `NAME:MODEL`."""
    name, _, model = name.partition(":")
    if name not in PRESETS:
        raise Malformed(f"{name} is no preset; use one of {', '.join(PRESETS)}, or give a whole command")
    if model.startswith("-") or (name == "ollama" and not model):
        raise Malformed(f"name the model, as in {name}:MODEL")
    *flags, choice = shlex.split(PRESETS[name])
    caution = "It runs with its tools off, in an empty folder, and saves no session."
    if name == "ollama":
        caution += " Its context must hold a whole packet, or part of each goes unread; see --size."
    return Program([_found(name), *flags, *[choice.format(model)] * bool(model)], caution)


def custom(command: str) -> Program:
    try:
        name, *arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise Malformed(f"the command {command!r} is empty, or has an unclosed quote") from None
    caution = "That program keeps its own powers, and memory may hold orders that it could follow."
    return Program([_found(os.path.expanduser(name)), *arguments], caution)


def configured(settings: Settings) -> Program | None:
    if settings.audit_command:
        return custom(settings.audit_command)
    return preset(settings.audit_with) if settings.audit_with else None


def installed() -> list[str]:
    return [name for name in PRESETS if os.path.isabs(shutil.which(name) or "")]


def last_words(output: str) -> str:
    """The end of what a program printed, to follow a message."""
    said = printable(clip(squeeze(output.strip()[-200:]), 200))
    advice = "; run it by itself once to log in" if _LOG_IN.search(output[-1000:]) else ""
    return f" (it said: {said}){advice}" if said else ""


def _found(name: str) -> str:
    """A bare name is never taken from the current folder, which may be a clone."""
    path = shutil.which(name)
    if not path or not (os.path.isabs(path) or os.path.dirname(name)):
        raise Refused(f"the program {name} was not found; install it, or name another")
    return os.path.abspath(path)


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
