"""Hostile shapes, at two sizes and under a cap on time and memory: python -m tests.benchmarks.hostile"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import MEMDESK, fresh_environment, timed

SECONDS, MEMORY = 120, 2 * 2**30
COMMANDS = (
    ["list"],
    ["search", "word"],
    ["conflicts", "list"],
    ["check"],
    ["refresh", "--dry-run"],
    ["changes"],
)
FOOTER = "\n  <!-- id: a-fact | created: 2026-01-01 | last_used: 2026-01-01 | uses: 1 | tier: active -->\n"


def everywhere(text):
    """The text as an entry, a note, a fact, a session log, a candidate and a decision record."""
    return {
        "notes/MEMORY.md": f"- {text}\n",
        "notes/note.md": f"---\nname: note\n---\n{text}\n",
        "memory/continuity.md": f"- {text}{FOOTER}",
        "memory/sessions/2026-01-02-000000.md": f"## Memory References\n- a-fact {text}\n",
        "self/staging.md": f"- [1×] [project] {text} :: 2026-01-01 → 2026-01-01\n",
        "adr/0001-record.md": f"# Record\n\n{text}\n",
    }


def aliases(count):
    levels = "".join(f"  k{n}: &k{n} [*k{n - 1}, *k{n - 1}]\n" for n in range(1, count))
    return {"MEMORY.md": "", "note.md": f"---\nbomb:\n  k0: &k0 [x]\n{levels}---\n"}


SHAPES = {
    "A 10 MB line of words, in every format": lambda k: everywhere("word " * (k * 500_000)),
    "A 10 MB line with no space, in every format": lambda k: everywhere("x" * (k * 2_500_000)),
    "10,000 identical memories": lambda k: {"MEMORY.md": "- The port is 8080, never 9090.\n" * (k * 2500)},
    "40,000 tips cut from one pattern": lambda k: {
        "MEMORY.md": "".join(f"- In src/file{n % 200}.py, round item {n} down.\n" for n in range(k * 10_000))
    },
    "100,000 unclosed `<!--`": lambda k: everywhere("<!-- id: x \n<!-- " * (k * 12_500)),
    "100,000 unclosed `[[`": lambda k: everywhere("[[a [b](" * (k * 25_000)),
    "40,000 different dead links": lambda k: everywhere(
        "".join(f"[[gone{n}]] [a](gone{n}.md) `src/gone{n}.py`\n  " for n in range(k * 10_000))
    ),
    "100,000 stray backticks and stars": lambda k: everywhere("``a ` **" * (k * 25_000)),
    "Lists nested 2,000 deep": lambda k: everywhere("".join(f"\n{'  ' * n}- x" for n in range(1, k * 500))),
    "A header nested 100,000 deep": lambda k: {"MEMORY.md": "", "a.md": f"---\na: {'[' * k * 25_000}\n---\n"},
    "10,000 doubling YAML aliases": lambda k: aliases(k * 2500),
}


def cost(files, scratch):
    root, environment = Path(tempfile.mkdtemp(dir=scratch)), fresh_environment(scratch)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    words = ([*MEMDESK, *command, "--root", root] for command in COMMANDS)
    return sum(timed(command, environment, (0, 1, 2), SECONDS, MEMORY) for command in words)


def main():
    print("| Shape | A quarter of the size | Full size |\n|---|---|---|")
    for name, shape in SHAPES.items():
        if len(sys.argv) == 1 or sys.argv[1] in name:
            with tempfile.TemporaryDirectory() as scratch:
                print(
                    f"| {name} | {cost(shape(1), scratch):.1f} s | {cost(shape(4), scratch):.1f} s |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
