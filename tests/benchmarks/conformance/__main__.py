"""Holds `memdesk context` against what the real agents send to a mock model.

    python -m tests.benchmarks.conformance [--seeds 7] [--first 300] [--agent NAME] [--record]

It needs the rig in ../shared/tools/agents, set up as its README says, with the agents in SEALED_BINS.
`--record` rewrites observed.json, which tests/cli/test_observed_loading.py replays with no agent.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from tests.benchmarks.conformance.comparing import disagreements, observed, predicted, size_error
from tests.benchmarks.conformance.mending import BROKEN, MARK, before_and_after
from tests.benchmarks.conformance.projects import AGENTS, SOURCE, Sample, sample
from tests.support import SHARED

HERE, RIG = Path(__file__).parent, (SHARED / "tools/agents").resolve()
MOST_ERROR = 0.05


def run_sealed(samples, folder):
    (folder / "samples.json").write_text(json.dumps([asdict(each) for each in samples]))
    shutil.copy(HERE / "sealed_runs.py", folder)
    command = [RIG / "sealed", folder, "env", f"PYTHONPATH={RIG}", "python3", "-B", "sealed_runs.py", SOURCE]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure(agent, seeds, folder):
    """Prints its result. Returns what was observed, by seed, and whether memdesk agreed."""
    samples = [sample(agent, seed) for seed in seeds]
    nearly_empty = Sample(agent, -1)
    nearly_empty.files |= {"AGENTS.md": "A", "GEMINI.md": "G"}
    empty, *sent = run_sealed([nearly_empty, *samples], folder)
    seen, wrong, errors = {}, [], []
    for each, own in zip(samples, sent, strict=True):
        os.environ.update(HOME=own["home"], MEMDESK_HOME=f"{own['home']}/store")
        Path(own["home"], "request.txt").write_text(own["first"])
        seen[each.seed] = real = observed(each, own, empty)
        ours = predicted(each, Path(own["root"]), own["home"])
        wrong += (f"  {own['root']} (seed {each.seed}): {line}" for line in disagreements(real, ours))
        errors.append(size_error(real, ours))
        if errors[-1] > MOST_ERROR:
            print(f"  {own['root']} (seed {each.seed}): {real['chars']} characters, not {ours['chars']}")
    files = sum(len(each.marks) for each in samples)
    print(f"{agent} ({empty['version']}): {len(wrong)} of {files} files disagree in {len(samples)} projects;")
    print(
        f"  characters are off by {sum(errors) / len(errors):.1%}, and by {max(errors):.1%} at most",
        *wrong,
        sep="\n",
    )
    return seen, not wrong and max(errors) <= MOST_ERROR


def measure_fixes(agents, folder):
    """Prints its result. Returns whether each file reached its agent only after the fix."""
    broken = [(agent, files) for agent, files in BROKEN if agent in agents]
    os.environ.update(HOME=tempfile.mkdtemp(dir=folder), MEMDESK_HOME=tempfile.mkdtemp(dir=folder))
    pairs = (before_and_after(*each, Path(tempfile.mkdtemp(dir=folder))) for each in broken)
    sent = [MARK in each["last"] for each in run_sealed([one for pair in pairs for one in pair], folder)]
    failed = [
        each for each, *loads in zip(broken, sent[::2], sent[1::2], strict=True) if loads != [False, True]
    ]
    print(f"{len(broken) - len(failed)} of {len(broken)} files load after their fix, and only then")
    for agent, files in failed:
        print(f"  not so for {agent}: {', '.join(files)}")
    return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=7, help="projects for each agent")
    parser.add_argument("--first", type=int, default=300, help="the first seed")
    parser.add_argument("--agent", action="append", choices=AGENTS, help="by default, each that is installed")
    parser.add_argument("--keep", type=Path, help="a folder for the projects and requests, to look into")
    parser.add_argument("--record", action="store_true")
    asked = parser.parse_args()
    agents = asked.agent or [
        name for name in AGENTS if shutil.which(name, path=os.environ.get("SEALED_BINS", ""))
    ]
    if not (agents and RIG.is_dir()):
        sys.exit(f"no agent is in SEALED_BINS; install them as {RIG}/README.md says")
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        seeds = range(asked.first, asked.first + asked.seeds)
        results = {agent: measure(agent, seeds, (asked.keep or Path(folder)).resolve()) for agent in agents}
        mended = measure_fixes(agents, Path(folder).resolve())
    if asked.record:
        record = {agent: seen for agent, (seen, _) in results.items()}
        (HERE / "observed.json").write_text(json.dumps(record, ensure_ascii=False) + "\n")
    sys.exit(not (mended and all(agreed for _, agreed in results.values())))


main()
