"""What a repository's manifests declare: scripts, and libraries with their versions."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any, NamedTuple

from memdesk.core.drift.definitions import is_borrowed, is_comment
from memdesk.core.drift.line import Line
from memdesk.core.grouping import grouped
from memdesk.core.patterns import compile_late

JS, PYTHON, RUST, GO, RUBY, PHP = "JavaScript", "Python", "Rust", "Go", "Ruby", "PHP"
MANIFESTS = {
    JS: ("package.json", "deno.json", "pnpm-workspace.yaml"),
    PYTHON: ("pyproject.toml", "*requirements*.txt", "Pipfile", "setup.py", "setup.cfg", "environment.yml"),
    RUST: ("Cargo.toml",),
    GO: ("go.mod",),
    RUBY: ("Gemfile", "*.gemspec"),
    PHP: ("composer.json",),
}
_GO_MODULE = compile_late(r"^\s*(?:require\s+)?(\S+\.\S+) v(\d[\d.]*)(?!.*// indirect)", re.M)
_GEM = compile_late(r"""^\s*gem\s+["']([\w-]+)["'](?:,\s*["']([^"']+)["'])?""", re.M)


class Dependency(NamedTuple):
    """`range` is as written, such as ^18.2.0, and may be empty."""

    name: str
    range: str
    language: str
    line: Line


class Manifests:
    """Every work space's, but for fixtures and others' code. One that cannot be parsed declares nothing."""

    def __init__(self, files: Collection[str], text: Callable[[str], str | None]) -> None:
        self._by_name = grouped(files, lambda path: path.rpartition("/")[2])
        self.read = cache(text)
        self.named = cache(self._named)
        self.data = cache(self._data)

    def text(self, path: str) -> str:
        return (self.read(path) or "").removeprefix("\ufeff")

    def _named(self, *patterns: str) -> list[str]:
        """The files with such a name, the topmost first."""
        names = [pattern for pattern in patterns if pattern in self._by_name]
        for pattern in (pattern for pattern in patterns if "*" in pattern):
            names += (name for name in self._by_name if fnmatchcase(name, pattern))
        paths = (path for name in names for path in self._by_name[name] if not is_borrowed(path))
        return sorted(paths, key=lambda path: (path.count("/"), path))

    def _data(self, path: str) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            data = (json.loads if path.endswith(".json") else tomllib.loads)(self.text(path))
            return data if isinstance(data, dict) else {}
        return {}

    def is_readable(self, path: str) -> bool:
        return bool(self.data(path)) or (self.read(path) is not None and not self.text(path).strip(" \r\n{}"))

    def table(self, path: str, *keys: str) -> dict[str, Any]:
        found: Any = self.data(path)
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}

    def line(self, path: str, *words: str) -> Line:
        """The first line with all these words whole, else with the first of them, else the file's first."""
        lines = self.text(path).split("\n")
        patterns = [re.compile(rf"(?<![\w@/-]){re.escape(word)}(?![\w/-])") for word in words]
        for wanted in (patterns, patterns[:1]):
            for number, line in enumerate(lines, 1):
                if (
                    words[0] in line
                    and not is_comment(line)
                    and all(pattern.search(line) for pattern in wanted)
                ):
                    return Line(path, number, line.strip())
        return Line(path, 1, lines[0].strip())

    def line_at(self, path: str, offset: int) -> Line:
        number = self.text(path).count("\n", 0, offset)
        return Line(path, number + 1, self.text(path).split("\n")[number].strip())

    @cached_property
    def ranges(self) -> dict[str, list[tuple[str, str, str, str]]]:
        """By plain name: the name as written, its range, the language and the manifest."""
        return grouped(self._declared(), lambda each: plain_name(each[0]))

    def is_library(self, name: str) -> bool:
        return plain_name(name) in self._libraries

    @cached_property
    def _libraries(self) -> set[str]:
        return {name.rpartition("/")[2] for name in self.ranges}

    def dependencies(self, name: str) -> list[Dependency]:
        return [
            Dependency(written, range, language, self.line(path, written, range))
            for written, range, language, path in self.ranges.get(plain_name(name), ())
        ]

    def _declared(self) -> Iterator[tuple[str, str, str, str]]:
        for language, name, keys in (
            (
                JS,
                "package.json",
                ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"),
            ),
            (PHP, "composer.json", ("require", "require-dev")),
            (RUST, "Cargo.toml", ("dependencies", "dev-dependencies", "workspace.dependencies")),
            (PYTHON, "pyproject.toml", ("tool.poetry.dependencies", "tool.poetry.group.dev.dependencies")),
        ):
            for path in self.named(name):
                for library, spec in (
                    item for key in keys for item in self.table(path, *key.split(".")).items()
                ):
                    range = spec.get("version", "") if isinstance(spec, dict) else spec
                    caret = "^" * (language == RUST and str(range)[:1].isdecimal())  # Cargo's default
                    if library not in ("python", "php") and not (
                        isinstance(spec, dict) and "workspace" in spec
                    ):
                        yield library, f"{caret}{range}", language, path
        for path in self.named("pyproject.toml", "*requirements*.txt"):
            yield from ((*each, PYTHON, path) for each in _requirements(self._requirement_lines(path)))
        for path in self.named("go.mod"):
            for module, version in _GO_MODULE.findall(self.text(path)):
                yield re.sub(r"/v\d+$", "", module).rpartition("/")[2], version, GO, path
        for path in self.named("Gemfile"):
            yield from ((gem, range, RUBY, path) for gem, range in _GEM.findall(self.text(path)))

    def _requirement_lines(self, path: str) -> list[object]:
        if path.endswith(".txt"):
            return [line.partition("#")[0].strip(" \r\\") for line in self.text(path).split("\n")]
        lists = [
            self.table(path, "project").get("dependencies"),
            *self.table(path, "project", "optional-dependencies").values(),
            *self.table(path, "dependency-groups").values(),
        ]
        return [line for lines in lists if isinstance(lines, list) for line in lines]


def plain_name(name: str) -> str:
    """One spelling for "Next.js" and next, or "Tailwind CSS" and tailwindcss."""
    return re.sub(r"\.js$|[\s._-]", "", name.lower())


def nearest(paths: Sequence[str], bases: Sequence[str]) -> str:
    """Of some manifests, the one in the likeliest of the folders, else the topmost."""
    return next((path for base in bases for path in paths if posixpath.dirname(path) == base), paths[0])


def _requirements(lines: Sequence[object]) -> Iterator[tuple[str, str]]:
    from packaging.requirements import InvalidRequirement, Requirement

    for line in lines:
        with suppress(InvalidRequirement):
            if isinstance(line, str) and line:
                requirement = Requirement(line)
                yield requirement.name, ",".join(sorted(map(str, requirement.specifier), reverse=True))
