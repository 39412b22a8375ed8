"""The versions that a repository pins or requires, of languages and of the tools that run them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memdesk.core.drift.line import Line
from memdesk.core.drift.manifests import Manifests
from memdesk.core.patterns import compile_late

Version = tuple[int, ...]
_RANGE = compile_late(r"\s*+(>=|>|\^|~>|~=|~|==?|)\s*+v?(\d{1,9}(?:\.\d{1,9})*+)(.*)", re.S)


class Declared(NamedTuple):
    """`lowest` is a range's lower end. Later versions fit if their first `fixed` numbers are the same."""

    lowest: Version
    fixed: int
    line: Line

    @property
    def text(self) -> str:
        return ".".join(map(str, self.lowest))


class Runtime(NamedTuple):
    """`words` name it in memory, `tools` in version managers, and `files` hold only its version.

    `keys` lead to its range in a manifest, and `patterns` find it in a file that has no parser.
    """

    title: str
    words: str
    tools: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    keys: tuple[tuple[str, ...], ...] = ()
    patterns: tuple[tuple[str, str], ...] = ()


def _package_manager(name: str) -> Runtime:
    pinned = ("package.json", rf'"packageManager"\s*:\s*"{name}@([\d.]+)')
    return Runtime(
        name, name, (name,), (f".{name}-version",), (("package.json", "engines", name),), (pinned,)
    )


_GRADLE = (
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|Compatibility\s*=\s*(?:JavaVersion\.VERSION_"
    r"|['\"])?)(\d\d)\b"
)
RUNTIMES = (
    Runtime(
        "Node.js",
        r"node(?:\.?js)?",
        ("node", "nodejs"),
        (".nvmrc", ".node-version"),
        (("package.json", "engines", "node"), ("package.json", "volta", "node")),
    ),
    Runtime(
        "Python",
        "python",
        ("python",),
        (".python-version",),
        (
            ("pyproject.toml", "project", "requires-python"),
            ("pyproject.toml", "tool", "poetry", "dependencies", "python"),
            ("Pipfile", "requires", "python_version"),
        ),
        (("setup.*", r"python_requires\s*=\s*['\"]?(>=\s*[\d.]+)"),),
    ),
    Runtime(
        "Go",
        "go(?:lang)?",
        ("go", "golang"),
        (".go-version",),
        (),
        (("go.mod", r"^(?:go |toolchain go)([\d.]+)"),),
    ),
    Runtime(
        "Rust",
        "rustc?|msrv",
        ("rust",),
        ("rust-toolchain",),
        (
            ("Cargo.toml", "package", "rust-version"),
            ("Cargo.toml", "workspace", "package", "rust-version"),
            ("rust-toolchain.toml", "toolchain", "channel"),
        ),
    ),
    Runtime(
        "Rust edition",
        "(?:rust )?edition",
        keys=(("Cargo.toml", "package", "edition"), ("Cargo.toml", "workspace", "package", "edition")),
    ),
    Runtime("Ruby", "ruby", ("ruby",), (".ruby-version",), (), (("Gemfile", r"^ruby ['\"]([^'\"]+)"),)),
    Runtime("PHP", "php", ("php",), (".php-version",), (("composer.json", "require", "php"),)),
    Runtime(
        "Java",
        "java|jdk",
        files=(".java-version",),
        patterns=(
            ("pom.xml", r"<(?:java\.version|maven\.compiler\.(?:release|source))>(\d\d)<"),
            ("*.gradle*", _GRADLE),
        ),
    ),
    Runtime(".NET", r"\.net", patterns=(("*.csproj", r"[>;]net(\d+\.\d)"), ("*.props", r"[>;]net(\d+\.\d)"))),
    *map(_package_manager, ("pnpm", "yarn", "bun")),
)


def declared_versions(runtime: Runtime, manifests: Manifests) -> list[Declared | None]:
    """Pins first. None stands for one that is no plain version or range, such as lts/*."""
    found = [
        declared(choice, line)
        for range, line in _ranges(runtime, manifests)
        for choice in range.split("||")
        if not range.startswith(("stable", "nightly", "beta"))  # Rust's channels leave its minimum to decide
    ]
    return sorted(found, key=lambda each: not (each and each.fixed))


def declared(range: str, line: Line) -> Declared | None:
    if not (found := _RANGE.fullmatch(range)) or "|" in range:
        return None
    sign, lowest = found[1], version_of(found[2])
    caret = next((place for place, number in enumerate(lowest, 1) if number), 1)
    fixed = {">=": 0, ">": 0, "^": caret, "~": 2, "~>": len(lowest) - 1 or 1, "~=": len(lowest) - 1}
    return Declared(lowest, fixed.get(sign, len(lowest)), line)


def version_of(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def _ranges(runtime: Runtime, manifests: Manifests) -> Iterator[tuple[str, Line]]:
    """Cargo's `rust-version` and go.mod's `go` name the oldest version that will do, with no sign for it."""
    for path in manifests.named(".tool-versions") if runtime.tools else ():
        for found in re.finditer(
            rf"^(?:{'|'.join(runtime.tools)})[ \t]+([^#\n]+)", manifests.text(path), re.M
        ):
            yield from ((each, manifests.line_at(path, found.start())) for each in found[1].split())
    for path in manifests.named(*runtime.files):
        for found in re.finditer(r"^(?:ruby-)?([^#\s]\S*)", manifests.text(path), re.M):
            yield found[1], manifests.line_at(path, found.start())
    mise = [(file, "tools", tool) for file in ("mise.toml", ".mise.toml") for tool in runtime.tools]
    for file, *tables, key in (*mise, *runtime.keys):
        for path in manifests.named(file):
            if isinstance(range := manifests.table(path, *tables).get(key), str):
                yield ">=" * (key == "rust-version") + range, manifests.line(path, key, range)
    for file, pattern in runtime.patterns:
        for path in manifests.named(file):
            for found in re.finditer(pattern, manifests.text(path), re.M):
                yield ">=" * found[0].startswith("go ") + found[1], manifests.line_at(path, found.start(1))
