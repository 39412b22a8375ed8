import json
import subprocess
import sys

from memdesk.core.timeline.form import Form
from tests.support import apply

# Each racer plans its first edit before any is let go, so all eight start from version 1.
RACER = """
import json, sys
from dataclasses import replace
from pathlib import Path
from memdesk.core.timeline.model import Conflict
from memdesk.store.workspace import Workspace

ws, name = Workspace(Path(sys.argv[1])), sys.argv[2]
def planned(title):
    head = ws.timeline.head("raced")
    return head.number + 1, ws.timeline.plan_write(replace(head.entry, title=title), head.number)

first = planned(f"{name} 0")
print("ready", flush=True)
sys.stdin.read()
acknowledged, conflicts = [], 0
while len(acknowledged) < 5:
    title = f"{name} {len(acknowledged)}"
    try:
        number, plan = first or planned(title)
        first = None
        ws.writer.apply(plan)
        acknowledged.append((number, title))
    except Conflict:
        conflicts += 1
print(json.dumps([acknowledged, conflicts]))
"""


def test_eight_racing_processes_leave_no_gap_and_lose_no_acknowledged_write(ws, root):
    apply(ws, ws.timeline.plan_save(Form("raced", "First", "Why.", "2026-03-02")))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen([sys.executable, "-c", RACER, root, f"p{n}"], **pipes) for n in range(8)]
    assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 8
    for racer in racers:
        racer.stdin.close()
    reports = []
    for racer in racers:
        with racer:
            reports.append(json.load(racer.stdout))
    stored = [[version.number, version.entry.title] for version in ws.timeline.versions("raced")]
    assert [number for number, _ in stored] == list(range(1, 42))
    assert sorted(write for acknowledged, _ in reports for write in acknowledged) == stored[1:]
    assert sum(conflicts for _, conflicts in reports) >= 7
