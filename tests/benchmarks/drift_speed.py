"""`check` in a real repository, against asking git the same: python -m tests.benchmarks.drift_speed CLONE"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

from tests.benchmarks.harness import MEMDESK, fresh_environment, timed
from tests.support import git


def cpu_time():
    """Of the processes that were run, which a busy machine disturbs less."""
    times = os.times()
    return times.children_user + times.children_system


def rows(clone, scratch, clock=time.perf_counter):
    """As `speed.table` takes them: job, measured, baseline, its name and the goal."""

    def seconds(commands, environment):
        start = clock()
        for words in commands:
            timed(words, environment, ok=(0, 1))
        return clock() - start

    environment, check = fresh_environment(scratch), [[*MEMDESK, "check"]]
    with chdir(clone):
        cold = seconds(check, environment)
        warm = median(seconds(check, environment) for _ in "123")
        listed = subprocess.check_output([*MEMDESK, "list", "--instructions", "--json"], env=environment)
    tracked = set(git(clone, "ls-files", "-z").split("\0"))
    blames = (["blame", "--", path] for path in {memory["path"] for memory in json.loads(listed)} & tracked)
    questions = (["log", "-M", "--name-status"], *blames, ["grep", "-I", "-w", "-F", "read_row"])
    baseline = seconds((["git", "-C", clone, *question] for question in questions), environment)
    return [
        ("`check` in a repository, no index", cold, baseline, "asking git", 3),
        ("`check` in a repository, index warm", warm, baseline, "asking git", 0.5),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--cpu", action="store_true", help="count CPU time and not the clock's")
    options = parser.parse_args()
    clock = cpu_time if options.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as scratch:
        for job, measured, baseline, name, goal in rows(options.clone, scratch, clock):
            ratio = f"{measured / baseline:.2f}× (goal {goal}×)"
            print(f"{job}: {measured:.2f} s; {name}, {baseline:.2f} s; {ratio}")


if __name__ == "__main__":
    main()
