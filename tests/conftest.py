import gc
import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass

import pytest
from click.testing import CliRunner
from hypothesis import settings

from memdesk.store.files.settling import QUIET_SECONDS
from memdesk.store.workspace import Workspace
from tests.support import NOW, SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

_LEAKS = (
    "XDG_",
    "GIT_",
    "CLAUDE_",
    "CODEX_",
    "GEMINI_",
    "HERMES_",
    "OPENCLAW_",
    "TEXTUAL_THEME",
    "NO_COLOR",
    "FORCE_COLOR",
    "EDITOR",
    "VISUAL",
)


def pytest_configure():
    """Every write waits for the disk, so the tests' folders lie in memory where they can."""
    with suppress(OSError, AttributeError):
        room = os.statvfs("/dev/shm")
        if room.f_bavail * room.f_frsize > 2**30 and not room.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


def pytest_collection_finish():
    """As the command does: what has been imported is here to stay, and reading makes few cycles."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def no_real_agent(tmp_path_factory):
    """The PATH holds only these tools, so that no key pressed in a test can start an audit."""
    folder = tmp_path_factory.mktemp("tools")
    for name in ("git", "sh", "env", "cat", "touch", "sleep", "patch", "true", "false"):
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    os.environ["PATH"] = str(folder)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """No test may see the real user's agent folders or store."""
    for name in [name for name in os.environ if name.startswith(_LEAKS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MEMDESK_DEBUG", "1")
    (tmp_path / "home").mkdir()
    for name, folder in (("HOME", "home"), ("CLAUDE_CONFIG_DIR", "claude"), ("MEMDESK_HOME", "store")):
        monkeypatch.setenv(name, str(tmp_path / folder))
    return tmp_path


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def write(root):
    def write_files(files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
            if not content:  # or memdesk would wait for whoever has just emptied it
                os.utime(root / name, (time.time() - QUIET_SECONDS,) * 2)

    return write_files


@pytest.fixture
def ws(root):
    workspace = Workspace(root, clock=lambda: NOW)
    yield workspace
    workspace.close()


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture
def run(root):
    from memdesk.cli.main import main

    def run_command(*args, input=None, at=root):
        words = [*map(str, args), *(["--root", str(at)] if at else [])]
        result = CliRunner().invoke(main, words, input, obj={"clock": lambda: NOW}, catch_exceptions=False)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    return run_command


@pytest.fixture
def shared():
    if not (SHARED / "corpus").is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture
def corpus(shared, write, root):
    def copy(name):
        source = shared / "corpus" / name
        write({path.relative_to(source): path.read_bytes() for path in source.rglob("*") if path.is_file()})
        return root

    return copy
