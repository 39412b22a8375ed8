import threading
import time

from memdesk.store.index.jobs import Input, Job
from memdesk.store.lazy import part
from memdesk.store.workspace import Workspace
from memdesk.store.writing.writer import Writer

PARTS = [name for kind in Workspace.__mro__ for name, each in vars(kind).items() if isinstance(each, part)]


def test_every_part_can_be_built_and_only_those_that_run_rules_hold_the_workspace(ws):
    assert {name for name in PARTS if ws in vars(getattr(ws, name)).values()} == {"checker", "fixes"}


def test_threads_that_first_touch_a_part_at_once_get_the_same_one(ws, monkeypatch):
    made = Writer.__init__

    def slowly(self, *parts):
        time.sleep(0.05)
        made(self, *parts)

    monkeypatch.setattr(Writer, "__init__", slowly)
    found = []
    threads = [threading.Thread(target=lambda: found.append(ws.writer)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(found), len(set(map(id, found)))) == (4, 1)


def test_a_derived_result_is_fresh_for_whoever_reads_it(ws, write):
    write({"MEMORY.md": "- [Gone](gone.md) — a note\n"})
    ws.scanner.scan()
    assert ws.health.counts().get("dangling") == 1
    write({"gone.md": "Back again.\n"})
    ws.scanner.scan()
    assert "dangling" not in ws.health.counts()


def test_a_job_runs_after_those_it_follows_and_only_when_an_input_moved(ws, write):
    runs = []
    first = Job("First", lambda _: runs.append("first"), [Input.MEMORY])
    second = Job("Second", lambda _: runs.append("second"), [Input.SURROUNDINGS], after=[first])
    ws.jobs.need(second)
    ws.jobs.need(second)
    assert runs == ["first", "second"]
    ws.scanner.scan()
    ws.jobs.need(second)
    assert runs[2:] == ["second"]
    write({"MEMORY.md": "- Use tabs.\n"})
    ws.scanner.scan()
    ws.jobs.need(first)
    assert runs[3:] == ["first"]
