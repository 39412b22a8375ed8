"""Makes screenshots/*.svg from the demo: python -m tests.tui.screenshots"""

import os
import tempfile
from pathlib import Path

from memdesk.store.workspace import Workspace
from tests.sample import seed_store, write_sample
from tests.support import NOW
from tests.tui.driver import Driver

# The keys that lead to each scene from the one before it.
SCENES = {
    "overview": "0",
    "timeline": "1 j j j j j j",
    "staging": "2",
    "conflicts": "3 j j",
    "refresh": "4 j",
    "memories": "5 j j j",
    "health": "6 j j j j j",
    "changes": "7 j",
    "preview": "4 R",
    "form": "escape 1 e",
}


def scenes(driver):
    for path in driver.app.ws.root.folder.rglob("*.md"):
        os.utime(path, (NOW.timestamp(),) * 2)  # a conflict shows them as hints
    for name, keys in SCENES.items():
        yield name, driver.press(*keys.split()).svg()


def main():
    folder = Path(__file__).resolve().parents[2] / "screenshots"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("NO_COLOR", None)
        os.environ.update(
            HOME=scratch, CLAUDE_CONFIG_DIR=f"{scratch}/claude", MEMDESK_HOME=f"{scratch}/store"
        )
        write_sample(Path(scratch, "larder"), NOW)
        ws = Workspace(Path(scratch, "larder"), clock=lambda: NOW)
        seed_store(ws)
        driver = Driver.on(ws)
        for name, svg in scenes(driver):
            (folder / f"{name}.svg").write_text(svg, encoding="utf-8")
            print(f"screenshots/{name}.svg")
        driver.close()
        ws.close()


if __name__ == "__main__":
    main()
