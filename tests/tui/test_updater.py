import asyncio
import subprocess
import sys
import threading

from textual import events

from memdesk.store.index.jobs import Input
from memdesk.tui.app import Workbench
from tests.sample import write_sample
from tests.support import NOW


def test_slow_work_for_another_pane_gives_way_to_a_change_and_is_finished_later(write, start, monkeypatch):
    write({"MEMORY.md": "- The kiln listens on port 7000.\n"})
    ui = start().press("3")
    checking, pairs_seen = threading.Event(), []

    def check_until_interrupted(progress):
        pairs_seen.append(ui.app.ws.conflicts.count())
        checking.set()
        while not pairs_seen[-1]:
            progress(0, 1)

    async def request(paths):
        ui.app.ws.jobs.moved(Input.SURROUNDINGS)
        ui.app.updater.request(paths)

    async def until_checking():
        while not checking.is_set():
            await ui.pilot.pause(0.01)

    monkeypatch.setattr(ui.app.ws.health.job, "run", check_until_interrupted)
    ui.run(request(()))
    ui.run(until_checking())
    write({"MEMORY.md": "- The kiln listens on port 7000.\n- The kiln listens on port 8000.\n"})
    ui.run(request({"MEMORY.md"}))
    ui.settle()
    assert pairs_seen == [0, 1]
    assert "8000" in ui.text


def test_an_action_waits_until_every_file_has_been_read(root, ws, monkeypatch):
    write_sample(root, NOW)
    scan, asked = ws.scanner.scan, threading.Event()

    def slow_scan(*args, **options):
        asked.wait(30)
        return scan(*args, **options)

    monkeypatch.setattr(ws.scanner, "scan", slow_scan)
    app = Workbench(ws, watch=False)

    async def press_during_the_scan():
        async with app.run_test() as pilot:
            for key in "5n":
                await app.on_event(events.Key(key, key))
            while app.doing != "New memory":
                await pilot.pause(0)
            await app.threads.actions(lambda: None)  # an action that did not wait has now looked
            asked.set()
            await app.settled()
            return app.screen.values

    try:
        assert "into" in asyncio.run(press_during_the_scan())
    finally:
        app.finish_work()


def test_a_change_that_is_reported_while_quitting_starts_no_work(write, start):
    write({"MEMORY.md": "- One\n"})
    ui = start()

    async def report_late():
        ui.app.finish_work()
        ui.app.updater.request({"MEMORY.md"})
        await ui.app.settled()

    ui.run(report_late())
    assert ui.app.warnings == []


def test_the_workbench_is_ready_to_draw_before_the_durable_store_is_loaded(root):
    code = (
        "import sys; from pathlib import Path; from memdesk.tui.app import Workbench;"
        "from memdesk.store.workspace import Workspace;"
        "Workbench(Workspace(Path(sys.argv[1]))); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, root], text=True).split()
    assert not {"sqlite_utils", "memdesk.store.record.durable"} & set(loaded)
