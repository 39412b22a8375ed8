import threading


def test_slow_work_for_another_pane_gives_way_to_a_change_and_is_finished_later(write, start, monkeypatch):
    write({"MEMORY.md": "- The kiln listens on port 7000.\n"})
    desk = start().press("3")
    checking, pairs_seen = threading.Event(), []

    def check_until_interrupted(progress):
        pairs_seen.append(desk.app.ws.conflicts.count())
        checking.set()
        while not pairs_seen[-1]:
            progress(0, 1)

    async def request(paths):
        desk.app.keeper.request(paths)

    async def until_checking():
        while not checking.is_set():
            await desk.pilot.pause(0.01)

    monkeypatch.setattr(desk.app.panes["health"], "update", check_until_interrupted)
    desk.run(request(()))
    desk.run(until_checking())
    write({"MEMORY.md": "- The kiln listens on port 7000.\n- The kiln listens on port 8000.\n"})
    desk.run(request({"MEMORY.md"}))
    desk.settle()
    assert pairs_seen == [0, 1]
    assert "8000" in desk.text
