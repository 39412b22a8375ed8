import threading

import pytest

from memdesk.store.index.watcher import EVERYTHING


@pytest.fixture
def events(ws, write):
    write({"memory/MEMORY.md": "- Indent with tabs.\n", "node_modules/pkg/README.md": "", "src/app.py": ""})
    ws.scanner.scan()
    stop = threading.Event()
    giving_up = threading.Timer(30, stop.set)
    giving_up.start()
    batches = ws.watcher.watch(stop)
    assert next(batches) == {EVERYTHING}
    yield batches
    giving_up.cancel()
    batches.close()


def test_only_markdown_outside_dependency_folders_is_reported(ws, root, write, events):
    assert ws.watcher.folders() == {str(root / folder) for folder in ("", "memory", "src")}
    write({"node_modules/pkg/README.md": "new", "src/app.py": "new", "memory/MEMORY.md": "- Use spaces.\n"})
    assert next(events) == {"memory/MEMORY.md"}


def test_a_new_folder_is_scanned_and_then_watched(ws, write, events):
    write({"memory/topics/a.md": "One."})
    assert ws.scanner.scan(next(events)) == {"memory/topics/a.md"}
    write({"memory/topics/a.md": "Two."})
    assert next(events) == {"memory/topics/a.md"}
