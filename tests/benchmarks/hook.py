"""The hook after an agent's reads, against a bare start of Python: python -m tests.benchmarks.hook"""

import json
import random
import resource
import string
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import MEMDESK, fresh_environment
from tests.support import commit

FLOOR = [sys.executable, "-c", "import click, json, sqlite3"]
ROUNDS, TIPS_PER_NOTE, SOURCES = 21, 100, 200


def source(number):
    return f"src/part{number % SOURCES // 10}/file{number % SOURCES}.py"


def project(root, memories):
    """Every memory cites a source file, and rules of two agents have globs."""
    chance = random.Random(1)

    def words(count):
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=6)) for _ in range(count))

    files = {source(number): "A = 1\n" for number in range(SOURCES)}
    for note in range(memories // TIPS_PER_NOTE):
        numbers = range(note * TIPS_PER_NOTE, (note + 1) * TIPS_PER_NOTE)
        tips = (f"- {words(4)} `{source(n)}` {words(4)}.\n" for n in numbers)
        files[f".claude/agent-memory/agent{note}/MEMORY.md"] = "".join(tips)
    for part in range(10):
        files[f".cursor/rules/{part}.mdc"] = f"---\nglobs: src/part{part}/**\n---\nMind rule c{part}.\n"
        files[f".claude/rules/{part}.md"] = f"---\npaths: src/part{part}/*.py\n---\nMind rule r{part}.\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    commit(root)


def cpu_seconds(words, **options):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.run(words, capture_output=True, check=True, **options).stdout
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, output


def measure(scratch, memories):
    root = scratch / str(memories)
    project(root, memories)
    options = {"cwd": root, "env": fresh_environment(scratch)}
    cpu_seconds(
        [*MEMDESK, "timeline", "add", "--title", "Round down", "--summary", f"In {source(0)}."], **options
    )
    setup, _ = cpu_seconds([*MEMDESK, "setup", "claude"], **options)

    def hook(session, path):
        call = {"session_id": session, "hook_event_name": "PostToolUse", "tool_input": {"file_path": path}}
        return cpu_seconds([*MEMDESK, "hook", "claude"], input=json.dumps(call).encode(), **options)

    while hook("known", source(0))[1]:
        pass
    floor, telling, silent = [], [], []
    for session in range(ROUNDS):
        floor.append(cpu_seconds(FLOOR, **options)[0])
        seconds, output = hook(session, source(0))
        assert b"Round down" in output and b"says:" in output
        telling.append(seconds)
        silent.append(hook("known", source(0))[0])
    figures = (
        f"{median(each) * 1000:.0f} ms, {median(each) / median(floor):.2f}×" for each in (telling, silent)
    )
    print(
        f"| {memories:,} | {median(floor) * 1000:.0f} ms | {' | '.join(figures)} | {setup:.1f} s |",
        flush=True,
    )


if __name__ == "__main__":
    print("| Memories | Bare start | Hook, with news | Hook, with none | `setup` |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for size in map(int, sys.argv[1:] or (400, 40_000)):
            measure(Path(scratch).resolve(), size)
