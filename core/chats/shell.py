"""Which notes a shell command or a patch opens and writes. Commands are read, never run."""

import re
import shlex
from collections.abc import Iterator

from memdesk.core.chats.events import Opened, Wrote, in_folder
from memdesk.core.patterns import compile_late

NOTE_ENDINGS = (".md", ".mdc", ".cursorrules", ".windsurfrules", ".clinerules")
_READERS = frozenset(("cat", "head", "tail", "sed", "nl", "less", "more", "bat", "type", "get-content"))
_LONGEST_COMMAND = 2000
_PATCHED_FILE = compile_late(r"^\*\*\* (?:Add|Update) File: (.+)$", re.M)
_HEREDOC = compile_late(r"""(<<-?\s*['"]?(\w+)[^\n]*)\n.*?(?:^\s*\2$|\Z)""", re.S | re.M)


def is_note(path: str) -> bool:
    return path.lower().endswith(NOTE_ENDINGS)


def touched(command: str, folder: str, time: str, call: str) -> Iterator[Opened | Wrote]:
    if ".md" not in command:
        return
    if "*** Begin Patch" in command:
        _, *parts = _PATCHED_FILE.split(command)
        for path, diff in zip(parts[::2], parts[1::2], strict=True):
            yield from_diff(in_folder(folder, path.strip()), diff, call)
        return
    for program, *words in _commands(_HEREDOC.sub(r"\1", command)[:_LONGEST_COMMAND]):
        program = program.rpartition("/")[2].lower()
        if program == "cd" and words:
            folder = in_folder(folder, words[0])
        in_place = program == "tee" or (program == "sed" and any(w.startswith(("-i", "--in")) for w in words))
        for before, word in zip(["", *words], words, strict=False):
            if is_note(word) and (in_place or before in (">", ">>")):
                yield Wrote(in_folder(folder, word), command, call=call)
            elif is_note(word) and program in _READERS:
                yield Opened(in_folder(folder, word), time, call)


def from_diff(path: str, diff: str, call: str = "") -> Wrote:
    lines = diff.split("\n")
    new, old = ("\n".join(line[1:] for line in lines if line[:1] in (sign, " ")) for sign in "+-")
    return Wrote(path, new, old, call)


def _commands(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(script.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word.strip(";&|()"):
                words.append(word)
            elif words:
                yield words
                words = []
    except ValueError:  # a quote that is never closed
        return
    if words:
        yield words
