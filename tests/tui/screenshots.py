"""Makes screenshots/*.svg from the demo: python -m tests.tui.screenshots"""

import os
import tempfile
from pathlib import Path

from memdesk.cli.demo_project import seed_store, write_project
from memdesk.store.workspace import Workspace
from tests.support import NOW
from tests.tui.driver import Driver

# The keys that lead to each scene from the one before it.
SCENES = {
    "overview": "0 j",
    "timeline": "1 j j j",
    "staging": "2",
    "conflicts": "3",
    "refresh": "4",
    "memories": "5 j j j",
    "health": "6 j j",
    "changes": "7",
    "preview": "0 g S",
    "answers": "enter enter enter",
    "end": "enter" + " enter" * 5,
}


def scenes(driver, chosen=SCENES):
    for path in driver.app.ws.root.folder.rglob("*.md"):
        os.utime(path, (NOW.timestamp(),) * 2)  # a conflict shows them as hints
    for name, keys in chosen.items():
        for key in keys.split():
            driver.press(key)
        yield name, driver.svg()


def main():
    folder = Path(__file__).resolve().parents[2] / "screenshots"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("NO_COLOR", None)
        os.environ.update(
            HOME=scratch, CLAUDE_CONFIG_DIR=f"{scratch}/claude", MEMDESK_HOME=f"{scratch}/store"
        )
        Path(scratch, "larder").mkdir()
        write_project(Path(scratch, "larder"), NOW)
        ws = Workspace(Path(scratch, "larder"), clock=lambda: NOW)
        seed_store(ws)
        driver = Driver.on(ws, (120, 30))
        for name, svg in scenes(driver):
            (folder / f"{name}.svg").write_text(svg, encoding="utf-8")
            print(f"screenshots/{name}.svg")
        driver.close()
        ws.close()


if __name__ == "__main__":
    main()
