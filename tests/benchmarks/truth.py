"""Scores the checks that need no model on labelled claims: python -m tests.benchmarks.truth CLONES

CLONES holds a full clone of each repository that the key names, as OWNER+NAME, at the key's commit.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmarks.harness import MEMDESK, fresh_environment
from tests.support import SHARED, git


def warnings(clone):
    with tempfile.TemporaryDirectory() as scratch:
        words = [*MEMDESK, "check", "--json", "--root", clone]
        found = json.loads(subprocess.run(words, env=fresh_environment(scratch), capture_output=True).stdout)
    return [finding for finding in found if finding["level"] == "warning" and finding.get("ref")]


def flag_on(row, findings):
    """A flag counts only if it is about the words of the claim, and not merely on its line."""
    on_line = (f for f in findings if (f["path"], f["line"]) == (row["path"], row["line"]))
    return next((f["code"] for f in on_line if f["ref"] in row["quote"] or row["quote"] in f["ref"]), "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--key", type=Path, default=SHARED / "eval/truth.json")
    options = parser.parse_args()
    rows, flagged, total = json.loads(options.key.read_text())["rows"], Counter(), Counter()
    for repo, commit in sorted({(row["repo"], row["commit"]) for row in rows}):
        clone = options.clones / repo.replace("/", "+")
        if git(clone, "rev-parse", "HEAD") != commit:
            parser.error(f"check out {commit} in {clone}")
        findings = warnings(clone)
        for row in (row for row in rows if row["repo"] == repo):
            kind = "true" if row["true"] else "false, mechanical" if row["mechanical"] else "false, other"
            code = flag_on(row, findings)
            flagged[kind] += bool(code)
            total[kind] += 1
            if code or kind == "false, mechanical":
                print(f"{kind}: {code or 'MISSED'}: {row['quote']}")
    for kind in sorted(total):
        print(f"{kind}: {flagged[kind]} of {total[kind]} flagged")


if __name__ == "__main__":
    main()
