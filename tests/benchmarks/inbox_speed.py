"""How soon a review can begin in a real repository: python -m tests.benchmarks.inbox_speed CLONE"""

import argparse
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median

from tests.benchmarks import baselines
from tests.benchmarks.harness import FIRST_ITEM, MEMDESK, fresh_environment, python, start_time, timed

ROUNDS = 7


def rows(clone, scratch):
    """As `speed.table` takes them: job, measured, baseline, its name and the goal."""
    warm = fresh_environment(scratch)
    jobs = {
        "empty": lambda: start_time(python(baselines.EMPTY_APP), warm, "ready"),
        "cold": lambda: start_time(MEMDESK, fresh_environment(scratch), FIRST_ITEM),
        "warm": lambda: start_time(MEMDESK, warm, FIRST_ITEM),
        "inbox": lambda: timed([*MEMDESK, "inbox"], warm),
        "version": lambda: timed([*MEMDESK, "--version"], warm),
    }
    with chdir(clone):
        jobs["inbox"]()
        # In turn, so that a change in the machine's load touches all.
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(ROUNDS)]
    took = {name: median(each[name] for each in rounds) for name in jobs}
    return [
        ("First item in a real repository, no index", took["cold"], took["empty"], "an empty app", 4),
        ("The same, index warm", took["warm"], took["empty"], "an empty app", 2),
        ("`inbox` there, index warm", took["inbox"], took["version"], "`--version`", 5),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    clone = parser.parse_args().clone
    with tempfile.TemporaryDirectory() as scratch:
        for job, measured, baseline, name, goal in rows(clone, scratch):
            ratio = f"{measured / baseline:.2f}× (goal {goal}×)"
            print(f"{job}: {measured:.2f} s; {name}, {baseline:.2f} s; {ratio}")


if __name__ == "__main__":
    main()
