"""The table of docs/measurements.md: python -m tests.benchmarks.speed"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks import baselines, inbox_speed, large_repository
from tests.benchmarks.harness import (
    FIRST_ITEM,
    MEMDESK,
    Terminal,
    fresh_environment,
    python,
    start_time,
    timed,
)
from tests.support import SHARED

SCALES = (1, 10, 100)
ROWS = r"\d of \d"
JOBS = {
    "refresh": "`refresh --dry-run`",
    "first scan": "first `scan`",
    "idle scan": "idle `scan`",
    "conflicts": "first `conflicts list`",
}


def p95(samples):
    return quantiles(samples, n=20)[-1]


def warm_start(words, environment):
    """In turn with its baseline, so that a change in the machine's load touches both."""
    starts = {"empty app": (python(baselines.EMPTY_APP), "ready"), "warm start": (words, FIRST_ITEM)}
    rounds = [
        {name: start_time(run, environment, shown) for name, (run, shown) in starts.items()} for _ in range(7)
    ]
    return {name: median(each[name] for each in rounds) for name in starts}


def bare_list_move(scratch):
    environment = fresh_environment(scratch)
    with Terminal(python(baselines.BARE_LIST), environment) as terminal:
        terminal.until("row 9")
        terminal.settle()
        move = p95([terminal.press("j", r"row \d") for _ in range(140)])
    return move


def measure_commands(root, scratch, environment):
    def memdesk(*words, store=environment):
        return timed([*MEMDESK, *words, "--root", root], store)

    def floor():
        return timed(python(baselines.FLOOR, root), environment)

    floor()
    # The floor is taken between the jobs, so that a change in the machine's load touches both.
    figures, floors = {}, [floor()]
    for name, job in {
        "refresh": lambda: median(
            memdesk("refresh", "--dry-run", store=fresh_environment(scratch)) for _ in "123"
        ),
        "first scan": lambda: median(
            memdesk("scan", store=store)
            for store in (*(fresh_environment(scratch) for _ in "12"), environment)
        ),
        "idle scan": lambda: median(memdesk("scan") for _ in "123"),
        "conflicts": lambda: memdesk("conflicts", "list"),
    }.items():
        figures[name] = job()
        floors.append(floor())
    return figures | {"floor": median(floors)}


def measure_writes(root, environment):
    """Last, since `forget` empties what the index has derived. The file is put back afterwards."""

    def memdesk(*words):
        time.sleep(2)  # files this fresh are read again by every scan
        return timed([*MEMDESK, *words, "--root", root], environment)

    facts = root / "memory/continuity.md"
    saved = facts.read_bytes()
    try:
        memdesk("scan")
        edit = median(memdesk("edit", f"fact-{n}", "--text", "Exports are Parquet.") for n in (10, 50, 90))
        return {"edit a fact": edit, "forget": memdesk("forget", "fact-70", "--yes")}
    finally:
        facts.write_bytes(saved)


def measure_workbench(root, scratch, environment):
    words = [*MEMDESK, root]
    figures = {"cold start": median(start_time(words, fresh_environment(scratch), "Reading") for _ in "123")}
    with Terminal(words, fresh_environment(scratch)) as terminal:
        terminal.until(ROWS)
        terminal.settle()
        cold_memory = terminal.quit()
    with Terminal(words, environment) as terminal:
        terminal.until(ROWS)
        terminal.settle()
        keys = []
        for pane in "2456124561":
            keys += [terminal.press(pane, ROWS), *(terminal.press("j", ROWS) for _ in range(13))]
        figures["key"] = p95(keys)
        figures["search"] = p95(search_keystrokes(terminal, root))
        figures["edit"] = median(edits(terminal, root))
        figures["memory"] = max(cold_memory, terminal.quit())
    return figures | warm_start(words, environment)


def measure_repository(folder, scratch):
    root, environment = Path(folder) / "repository", fresh_environment(scratch)
    if not root.exists():
        large_repository.write(root)
    with Terminal([*MEMDESK, root], environment) as terminal:
        terminal.until(FIRST_ITEM)
        terminal.settle()
        terminal.quit()
    return warm_start([*MEMDESK, root], environment)


def search_keystrokes(terminal, root):
    """Types the words of one note, common and rare, as fast as a quick typist."""
    terminal.press("5", ROWS)
    words = (root / ".claude/memory/project_0.md").read_text().lower().replace(".", "").split()[-12:]
    times = []
    for word in words:
        terminal.press("/", "Filter")
        times += [terminal.press(letter, f"/ {word[: n + 1]} ", rest=0.08) for n, letter in enumerate(word)]
        terminal.press("\x1b", ROWS, rest=0.6)
    return times


def edits(terminal, root):
    """Two notes come to disagree; the clock runs from the second save until the pair is on screen."""
    first, second = (root / f".claude/memory/project_{n}.md" for n in (1, 2))
    saved = {note: note.read_bytes() for note in (first, second)}
    terminal.press("3", "Conflicts")
    terminal.press("/billing\r", "/ billing")
    try:
        first.write_bytes(saved[first] + b"\nThe billing gateway listens on port 7000.\n")
        for port in range(8001, 8006):
            terminal.settle()
            since = time.perf_counter()
            second.write_bytes(saved[second] + f"\nThe billing gateway listens on port {port}.\n".encode())
            yield terminal.until(str(port), since)
    finally:
        for note, content in saved.items():
            note.write_bytes(content)


def shown(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def table(bare_list, at, repository, check_rows):
    small, middle, large = (at[scale] for scale in SCALES)
    slowest = max(at.values(), key=lambda figures: figures["warm start"] / figures["empty app"])
    steepest = max(JOBS, key=lambda job: large[job] / middle[job])
    rows = [
        (
            "Start to the Overview, index warm, slowest scale",
            slowest["warm start"],
            slowest["empty app"],
            "an empty app",
            2,
        ),
        (
            "The same in a repository of 100,000 source files",
            repository["warm start"],
            repository["empty app"],
            "an empty app",
            2,
        ),
        ("Start to the Overview, no index", large["cold start"], large["empty app"], "an empty app", 3),
        ("Key to frame, 95th percentile", large["key"], small["key"], "scale 1", 1.5),
        ("Key to frame at scale 1", small["key"], bare_list, "a bare list", 2),
        ("A search keystroke, 95th percentile", large["search"], large["key"], "a move", 3),
        ("`refresh --dry-run`, no index", large["refresh"], large["floor"], "the floor", 4),
        ("First `scan`", large["first scan"], large["floor"], "the floor", 10),
        ("`scan` with nothing changed", large["idle scan"], large["floor"], "the floor", 1),
        ("First `conflicts list`", large["conflicts"], large["floor"], "the floor", 15),
        ("Edit one fact in the largest file", large["edit a fact"], large["floor"], "the floor", 2),
        ("`forget` one fact of that file", large["forget"], large["floor"], "the floor", 8),
        ("One note edited, until its conflict shows", large["edit"], small["edit"], "scale 1", 2),
        (f"Steepest growth: {JOBS[steepest]}", large[steepest], middle[steepest], "scale 10", 13),
        *check_rows,
    ]
    yield "| Job | Measured | Baseline | Ratio | Goal | Met |\n|---|---|---|---|---|---|"
    for job, measured, baseline, name, goal in rows:
        ratio = measured / baseline
        met = "yes" if ratio <= goal else "**no**"
        yield f"| {job} | {shown(measured)} | {name}, {shown(baseline)} | {ratio:.2f}× | {goal}× | {met} |"
    met = "yes" if large["memory"] <= 300 else "**no**"
    yield f"| Workbench memory, peak | {large['memory']:.0f} MB | | | 300 MB | {met} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generator", type=Path, default=SHARED / "tools/make_workspace.py")
    parser.add_argument("--keep", type=Path, help="a folder in which the workspaces stay between runs")
    parser.add_argument("--repository", type=Path, help="a full clone with memory, for the rows of the inbox")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        at = {}
        for scale in SCALES:
            root = Path(options.keep or scratch) / f"ws{scale}"
            if not root.exists():
                subprocess.run([sys.executable, options.generator, root, "--scale", str(scale)], check=True)
                time.sleep(2)  # files this fresh are read again by every scan
            environment = fresh_environment(scratch)
            at[scale] = measure_commands(root, scratch, environment) | measure_workbench(
                root, scratch, environment
            )
            at[scale] |= measure_writes(root, environment)
            print(
                f"scale {scale}:",
                {name: round(value, 4) for name, value in at[scale].items()},
                file=sys.stderr,
            )
        repository = measure_repository(options.keep or scratch, scratch)
        check_rows = inbox_speed.rows(options.repository, scratch) if options.repository else []
        print("\n".join(table(bare_list_move(scratch), at, repository, check_rows)))


if __name__ == "__main__":
    main()
