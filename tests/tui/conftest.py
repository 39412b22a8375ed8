import sys
from contextlib import closing

import pytest

from memdesk.cli.demo_project import seed_store as seed_demo
from memdesk.cli.demo_project import write_project
from memdesk.store.workspace import Workspace
from tests.sample import seed_store, write_sample
from tests.support import NOW
from tests.tui.driver import Driver


@pytest.fixture
def start(ws):
    """Opens the workbench and goes past the Overview to the first pane that has rows.

    A test fails if it met a fault, even one that was shown politely."""
    opened = []

    def open_workbench(size=(120, 36), workspace=ws, overview=False, **options):
        opened.append(driver := Driver.on(workspace, size, **options))
        if not (overview or driver.dialog):
            panes = driver.app.panes
            filled = (pane for pane in list(panes)[1:] if pane.listing.keys)
            driver.run(driver.app.view.open(next(filled, panes["memories"])))
            driver.settle()
        return driver

    yield open_workbench
    for driver in reversed(opened):
        driver.close()
        assert not [warning for warning in driver.app.warnings if warning.startswith("Unexpected")]


@pytest.fixture
def sample(ws, root):
    write_sample(root, NOW)
    seed_store(ws)
    return root


@pytest.fixture
def demo(root):
    write_project(root, NOW)
    with closing(Workspace(root, clock=lambda: NOW)) as workspace:
        seed_demo(workspace)
        yield workspace


@pytest.fixture
def ui(sample, start):
    return start()


@pytest.fixture
def read(root):
    return lambda name: (root / name).read_bytes().decode()


@pytest.fixture
def editor(monkeypatch, tmp_path):
    def install(code):
        (tmp_path / "editor.py").write_text(f"import sys\npath = sys.argv[1]\n{code}\n")
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{tmp_path / "editor.py"}"')

    return install
