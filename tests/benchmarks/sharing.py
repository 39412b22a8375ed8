"""What commands cost with 10,000 shared versions, against the same timeline unshared.

Run `python -m tests.benchmarks.sharing`. It exits 1 if a warm list or an edit takes over twice as long.
"""

import os
import resource
import statistics
import sys
import tempfile
from itertools import count
from pathlib import Path

from tests.benchmarks.harness import MEMDESK, timed
from tests.benchmarks.timeline import GOAL, filled

VERSIONS, ROUNDS = 10_000, 7


def cpu_seconds(folder, *words, store="store"):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, where = used(), ["--root", str(folder / "root"), "--project", "benchmark"]
    timed([*MEMDESK, *words, *where], os.environ | {"MEMDESK_HOME": str(folder / store)})
    return used() - before


def main():
    serial = count()
    jobs = {
        "Warm `timeline list`": lambda at: cpu_seconds(at, "timeline", "list"),
        "Warm `timeline list --limit 32`": lambda at: cpu_seconds(at, "timeline", "list", "--limit", "32"),
        "`timeline edit`": lambda at: cpu_seconds(
            at, "timeline", "edit", "e7", "--title", f"T{next(serial)}"
        ),
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, CLAUDE_CONFIG_DIR=scratch)
        private, shared = folders = Path(scratch, "private"), Path(scratch, "shared")
        for folder in folders:
            filled(folder, VERSIONS).close()
        print("| Job | Shared | Unshared | Ratio |\n|---|---|---|---|")
        print(f"| `share` | {cpu_seconds(shared, 'share'):.2f} s | | |")
        first = cpu_seconds(shared, "timeline", "list", store="new")
        print(f"| First list in a new clone | {first:.2f} s | | |")
        ratios = []
        for name, job in jobs.items():
            _, *turns = ((job(shared), job(private)) for _ in range(ROUNDS + 1))
            ours, base = map(statistics.median, zip(*turns, strict=True))
            ratios.append(ours / base)
            print(f"| {name} | {ours:.2f} s | {base:.2f} s | {ours / base:.2f} |")
    return int(max(ratios) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
