"""Reading transcripts, against json.loads on each line: python -m tests.benchmarks.chats [MEGABYTES]"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import MEMDESK, fresh_environment
from tests.chats import PROGRAMS

LOADS = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        try:
            json.loads(line)
        except ValueError:
            pass
"""
SESSION_BYTES = 5_000_000
NOTES = 100


def write_session(program, root, number, chance):
    """Turns of a message, a few tools with outputs of 200 bytes to 20 KB, and a reply."""
    chat = program(root, f"s{number}", f"2026-08-{1 + number % 28:02}")
    rows = []
    chat.raw = lambda text: rows.append(text) or chat
    size = 0
    while size < SESSION_BYTES:
        first = len(rows)
        chat.say(f"please change the thing {chance.random()}")
        for _ in range(chance.randrange(12)):
            chat.shell("git status") if chance.random() < 0.5 else chat.open(
                f"src/{chance.randrange(999)}.py"
            )
            output = json.dumps('def f(x):\n    return "x" + x\n' * int(7 * 100 ** chance.random()))
            rows[-1] = rows[-1].replace('"a tool\'s output"', output)
        if chance.random() < 0.05:
            chat.open(f"memory/note-{chance.randrange(NOTES)}.md")
        chat.reply("I have changed the thing. " * 20)
        size += sum(map(len, rows[first:]))
    del chat.raw
    return chat.raw("".join(rows))


def measured(words, environment):
    """CPU seconds, and peak megabytes."""
    process = subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_project(root, megabytes):
    (root / "memory").mkdir(parents=True)
    for name in ("MEMORY", *(f"note-{number}" for number in range(NOTES))):
        (root / f"memory/{name}.md").write_text(f"# {name}\n")
    chance = random.Random(1)
    for number in range(max((megabytes - 50) * 10**6 // SESSION_BYTES, 3)):
        chat = write_session(PROGRAMS[number % 3], root, number, chance)
    chat.reply("x" * 50_000_000).raw('{"type": "new-kind"}\n{"type": "user", "cut o\n').say("still read")
    return chat


def main():
    if sys.argv[1:2] == ["--write"]:  # in a process of its own, whose peak the others would inherit
        print(write_project(Path(sys.argv[2]), int(sys.argv[3])).path)
        return
    with tempfile.TemporaryDirectory() as scratch:
        environment, root = fresh_environment(scratch), Path(scratch, "project")
        writing = [sys.executable, "-m", __spec__.name, "--write", root, *(sys.argv[1:] or ["1000"])]
        last = Path(subprocess.check_output(writing, env=environment, text=True).strip())
        size = sum(path.stat().st_size for path in Path(scratch).rglob("*.jsonl"))
        refresh = [*MEMDESK, "refresh", "--notes", "--dry-run", "--json", "--root", root]
        measured([*MEMDESK, "scan", "--root", root], environment)
        baseline, _ = measured([sys.executable, "-c", LOADS, scratch], environment)
        first, peak = measured(refresh, environment)
        with last.open("a") as file:
            file.write('{"$set": {}}\n')
        second, _ = measured(refresh, environment)
    print(f"{size / 1e6:,.0f} MB; json.loads {baseline:.1f} s of CPU")
    print(f"first look {first:.1f} s ({first / baseline:.2f}×), {peak:.0f} MB; the next {second:.2f} s")


if __name__ == "__main__":
    main()
