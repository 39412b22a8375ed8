"""Questions in plain words about real memory: python -m tests.benchmarks.questions [QUESTIONS.toml FOLDER]

A hit counts if it lies in the paragraph that the question was written for. Misses are printed with
their hits, since another passage may answer too.
"""

import os
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from memdesk.core.memory import Memory
from memdesk.store.workspace import Workspace
from tests.support import SHARED

_FURTHEST_LINES = 6


def is_at(hit, root, place):
    path, _, line = place.rpartition(":")
    if not (
        isinstance(hit.found, Memory)
        and hit.found.path == path
        and hit.found.start < int(line) <= hit.found.end
    ):
        return False
    first, last = sorted((hit.match.line, int(line)))
    between = (root / path).read_text(encoding="utf-8").split("\n")[first - 1 : last]
    return last - first <= _FURTHEST_LINES and all(map(str.strip, between))


def score(questions, corpus):
    found = asked = 0
    for folder, answers in tomllib.loads(questions.read_text(encoding="utf-8")).items():
        with closing(Workspace(corpus / folder)) as ws:
            ws.scanner.scan()
            for question, place in answers.items():
                hits, asked = ws.search.find(question, 10)[:3], asked + 1
                if any(is_at(hit, corpus / folder, place) for hit in hits):
                    found += 1
                    continue
                print(f"{question}  ({place})")
                for hit in hits:
                    print(f"    {hit.found.path}:{hit.match.line} {hit.doubts or ''} {hit.match.snippet}")
    print(f"{found} of {asked} have their paragraph among the first three hits")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(dict.fromkeys(("HOME", "CLAUDE_CONFIG_DIR", "MEMDESK_HOME"), scratch))
        score(*map(Path, sys.argv[1:] or (Path(__file__).with_name("questions.toml"), SHARED / "corpus")))
