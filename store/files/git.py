"""The one way to call git: it only reads, and runs no program that a repository's config names.

The settings and variables are those of git-config(1), gitattributes(5) and git(1), from git 2.31 on.
"""

import os
import subprocess
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

from memdesk.core.errors import Refused
from memdesk.core.text import clip, squeeze

_TIMEOUT_SECONDS = 300
# A submodule has a config of its own, which the settings below would not cover.
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all")
_COMMANDS: dict[str, Sequence[str]] = {
    **dict.fromkeys(("log", "show", "diff", "diff-index", "diff-tree"), _PLAIN_DIFF),
    **dict.fromkeys(("rev-parse", "rev-list", "merge-base", "for-each-ref", "config"), ()),
    **dict.fromkeys(("ls-files", "ls-tree", "cat-file", "check-ignore"), ()),
    "grep": ("--no-textconv", "--no-color", "--no-recurse-submodules"),
    "status": ("--ignore-submodules=all",),
}
# These compare the work tree with what is committed, and so pass files through `clean` filters.
_FILTERING = ("diff", "diff-index", "status", "ls-files")
_SETTINGS = {
    "core.fsmonitor": "",  # before 2.36, "false" would name a program
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "diff.autoRefreshIndex": "false",
    "diff.orderFile": os.devnull,
    "format.pretty": "medium",  # one with %G would run gpg
    "i18n.logOutputEncoding": "UTF-8",
    "log.diffMerges": "separate",  # "remerge" would run merge drivers
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
}
_VARIABLES = {
    # A partial clone must not go to the network, nor through ssh or a remote helper.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    # History is kept by commit, so a hash must always mean the same.
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
# A hook that runs memdesk would otherwise point git at the hook's own repository.
_HOOK_STATE = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class GitError(Refused):
    """git is missing, or refused. The message has git's own reason."""


def git(
    folder: Path,
    command: str,
    *args: str,
    input: bytes = b"",
    ok: Collection[int] = (0,),
    globs: bool = False,
) -> bytes:
    """`ok` are the exit codes that are answers, such as grep's 1. Paths are literal but with `globs`."""
    settings = _SETTINGS | (_no_filters(folder) if command in _FILTERING else {})
    literal = () if globs or command == "check-ignore" else ("--literal-pathspecs",)
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "--no-pager", *literal, command, *_COMMANDS[command], *args],
            env=_environment(settings.items()),
            input=input,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {command} gave no answer in {_TIMEOUT_SECONDS} seconds") from None
    except (OSError, ValueError) as error:
        raise GitError(f"git could not be run: {error}") from None
    if done.returncode not in ok:
        reason = clip(squeeze(done.stderr.decode(errors="replace")), 600) or f"exit code {done.returncode}"
        raise GitError(f"git says: {reason}")
    return done.stdout


def git_text(folder: Path, command: str, *args: str, ok: Collection[int] = (0,)) -> str:
    return os.fsdecode(git(folder, command, *args, ok=ok)).strip()


def ignored(folder: Path, paths: Iterable[str], even_if_tracked: bool = False) -> set[str]:
    """A path beyond a link or inside a submodule is judged by that link or submodule."""

    @cache
    def boundary(parent: str) -> str:
        """Git refuses to look past one, and gives up the whole batch."""
        if not parent:
            return ""
        stops = os.path.islink(folder / parent) or os.path.lexists(folder / parent / ".git")
        return boundary(parent.rpartition("/")[0]) or (parent if stops else "")

    def ask(names: Sequence[str]) -> list[str]:
        asked = os.fsencode("".join(f"./{name}\0" for name in names))  # or a leading colon would be magic
        options = "-z", "--stdin", *["--no-index"] * even_if_tracked
        try:
            return os.fsdecode(git(folder, "check-ignore", *options, input=asked, ok=(0, 1))).split("\0")
        except GitError:  # only git knows of a submodule that is not initialised
            if even_if_tracked:
                raise
            tracked = set(os.fsdecode(git(folder, "ls-files", "-z")).split("\0"))
            plain = (name for name in names if tracked.isdisjoint([name, *map(str, Path(name).parents)]))
            return list(ignored(folder, plain, even_if_tracked=True))

    judged_by = {path: boundary(path.rpartition("/")[0]) or path for path in paths}
    found = {name.removeprefix("./") for name in ask(sorted(set(judged_by.values())))} if judged_by else ()
    return {path for path, name in judged_by.items() if name in found}


def _no_filters(folder: Path) -> dict[str, str]:
    """Git has no switch for them, so each one that is configured is emptied."""
    names = git(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
    return dict.fromkeys(filter(None, os.fsdecode(names).split("\0")), "")


def _environment(settings: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Settings go here and not through -c, which would split a filter's name at an equals sign."""
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_STATE} | _VARIABLES
    given = environment.get("GIT_CONFIG_COUNT", "")
    for number, (key, value) in enumerate(settings, int(given) if given.isdecimal() else 0):
        environment[f"GIT_CONFIG_KEY_{number}"], environment[f"GIT_CONFIG_VALUE_{number}"] = key, value
        environment["GIT_CONFIG_COUNT"] = str(number + 1)
    return environment
