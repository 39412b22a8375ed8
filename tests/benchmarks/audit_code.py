"""Scores the audit against the code, with answers that a model wrote from the packets alone.

    python -m tests.benchmarks.audit_code REPOSITORIES ANSWERS [--unlisted]

REPOSITORIES holds a clone OWNER+NAME of each project of the key, at its commit. ANSWERS/NAME holds each
prompt of `audit packets --code` as N.code, and its answer as N.answer. A `disproved` finding that the key
lacks stays unread until ANSWERS/readings.json gives its identity one of "right" and "wrong".
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from memdesk.core.answers import read_answer
from memdesk.core.markdown.passages import find_quote
from tests.benchmarks.conflicts import opened
from tests.support import SHARED


def is_about(ws, claim, row):
    """Their words overlap, so that another claim on the same line does not count."""
    if claim.path != row["path"]:
        return False
    lines = ws.pages.of(claim.path).lines
    keyed = [span for span in find_quote(lines, row["quote"]) if span.start < row["line"] <= span.end]
    own = [span for words in (claim.quote, *(claim.fix or ())[:1]) for span in find_quote(lines, words)]
    return any(
        (a.start + 1, a.column) < (b.end, b.end_column) and (b.start + 1, b.column) < (a.end, a.end_column)
        for a in keyed
        for b in own
        if claim.passage.span.start <= b.start < claim.passage.span.end
    )


def score(root, rows, answers, readings, show_unlisted):
    counts = Counter()
    with opened(root) as ws:
        for prompt in sorted(answers.glob("*.code")):
            given = read_answer(prompt.with_suffix(".answer").read_text("utf-8"), "", ["claims", "need"])
            dropped = ws.checked.hand_in(given["claims"]).dropped
            counts.update(packets=1, sent=len(prompt.read_text("utf-8")), dropped=len(dropped))
        claims = ws.checked.claims()
        false = [claim for claim in claims if not claim.holds]
        counts.update(disproved=len(false), proved=len(claims) - len(false))
        for claim in false:
            keyed = [row["true"] for row in rows if is_about(ws, claim, row)]
            reading = "unread" if not keyed else "wrong" if all(keyed) else "right"
            counts[readings.get(claim.key, reading)] += 1
            if show_unlisted and readings.get(claim.key, reading) != "right":
                print(
                    claim.key, reading, f"{claim.path}:{claim.line}", claim.quote, claim.reason, claim.proof
                )
        for row in (row for row in rows if not row["true"]):
            found = any(is_about(ws, claim, row) for claim in false)
            counts.update({"false in the key": 1, "found": found})
            if show_unlisted and not found:
                print("missed:", row)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--unlisted", action="store_true", help="print what is missed, unread or wrong")
    given = parser.parse_args()
    key = json.loads((SHARED / "eval/truth.json").read_text(encoding="utf-8"))["rows"]
    notes = given.answers / "readings.json"
    readings = json.loads(notes.read_text(encoding="utf-8")) if notes.exists() else {}
    total = Counter()
    for repo in dict.fromkeys(row["repo"] for row in key):
        if (answers := given.answers / repo.partition("/")[2]).is_dir():
            root, rows = given.repositories / repo.replace("/", "+"), [r for r in key if r["repo"] == repo]
            counts = score(root, rows, answers, readings, given.unlisted)
            print(repo, dict(+counts))
            total += counts
    print("all", dict(total))


if __name__ == "__main__":
    main()
