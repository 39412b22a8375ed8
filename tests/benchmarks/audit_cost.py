"""What an audit for contradictions sends for one large store, and whether the key's pairs meet in a packet.

    python -m tests.benchmarks.audit_cost [MORE_FOLDERS ...] [--size CHARS]

The store is every folder of real notes in the corpus, side by side, with any more that are named.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from memdesk.core.packets import SIZE, Scope, escaped
from tests.benchmarks.conflicts import opened
from tests.support import SHARED


def solid(text):
    return "".join(escaped(text).replace(">", "").split())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--size", type=int, default=SIZE)
    given = parser.parse_args()
    rows = json.loads((SHARED / "eval/real-conflicts.json").read_text(encoding="utf-8"))["rows"]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "memory")
        for number, folder in enumerate([*sorted((SHARED / "corpus/notes").iterdir()), *given.folders]):
            shutil.copytree(folder, root / f"{folder.name}-{number}" / "memory")
        with opened(root) as ws:
            live = sum(len(source.text) for source in ws.audit_sources.within(Scope()))
            prompts = [packet.prompt for packet in ws.audit.packets(given.size)]
    sent, texts = sum(map(len, prompts)), list(map(solid, prompts))
    met = (r for r in rows if any(all(solid(r[side]["quote"]) in text for side in "ab") for text in texts))
    topics, together = ({(row["store"], row["topic"]) for row in each} for each in (rows, met))
    print(f"{live:,} characters of live text; {sent:,} sent in {len(prompts)} packets: {sent / live:.2f}×")
    print(f"both sides in one packet: {len(together)} of {len(topics)} topics")


if __name__ == "__main__":
    main()
