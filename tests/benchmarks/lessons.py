"""Lessons against a key: python -m tests.benchmarks.lessons KEY.json CLONE...

Run it once the chat packets of each clone, checked out at the key's commit, have been answered. A lesson
of the key is matched to the one that shares most of its messages. Read the pairs: one message can hold two.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from memdesk.core.chats import specstory
from memdesk.core.text import squeeze
from memdesk.store.workspace import Workspace


def message_at(root, sighting):
    text = (root / sighting["path"]).read_text(errors="replace")
    turns = specstory.turns(enumerate(text.splitlines(), 1))
    return squeeze(
        [turn for turn in turns if turn.speaker == "person" and turn.offset <= sighting["line"]][-1].text
    )


def outcomes(ws):
    """Each lesson, with what the person is shown of it."""
    states = {each.memory.key: each.state.value for each in ws.staging.candidates()}
    states |= {
        found.target: found.code for code in ("said-again", "said-often") for found in ws.health.all(code)
    }
    return [(lesson, states.get(lesson.key, "in the rules since")) for lesson in ws.sightings.lessons()]


def main():
    rows, totals = json.loads(Path(sys.argv[1]).read_text())["rows"], Counter()
    for root in map(Path, sys.argv[2:]):
        (ws := Workspace(root)).scanner.scan()
        found, matched = outcomes(ws), set()
        for row in (row for row in rows if row["repo"].endswith(f"/{root.name}")):
            messages = {message_at(root, sighting) for sighting in row["sightings"]}
            shared = [
                sum(any(s.said in text for text in messages) for s in each.sightings) for each, _ in found
            ]
            lesson, state = found[shared.index(max(shared))] if any(shared) else (None, "missed")
            totals[state] += row["sure"]
            matched.add(lesson and lesson.key)
            print(f"{'sure' if row['sure'] else 'doubtful'}: {row['lesson']}")
            print(f"    {state}, {max(shared, default=0)} shared: {lesson and lesson.content}")
        for lesson, state in found:
            if lesson.key not in matched:
                print(f"not in the key, {state}: {lesson.content}")
    print(f"of {totals.total()} sure lessons: {dict(+totals)}")


if __name__ == "__main__":
    main()
