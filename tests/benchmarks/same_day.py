"""The same-day benchmark: two claims land on one day, and only their order tells which holds.

    python -m tests.benchmarks.same_day [--stores N] [--seed N]

memdesk answers with the side that it suggests keeping. The baseline keeps the one further down the file.
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from tests.benchmarks.conflicts import opened

FIRST_DAY = datetime(2026, 1, 5, tzinfo=UTC)
SERVICES = "billing catalog checkout dispatch gateway inventory ledger loyalty payroll routing".split()  # noqa: SIM905
CLAIMS = (
    ("The {} service listens on port {}.", ("7001", "8080", "9090", "4400")),
    ("The {} export times out after {} seconds.", ("15", "30", "45", "90")),
    ("The {} database is {}.", ("PostgreSQL", "MySQL", "MongoDB", "SQLite")),
)
SPELLINGS = {
    "timestamps": ("second", "second"),
    "offsets": ("offset", "offset"),
    "date and timestamp": ("day", "second"),
    "dates": ("day", "day"),
}
DECIDABLE = ("timestamps", "offsets")


@dataclass(frozen=True)
class Claim:
    text: str
    when: datetime
    written: str


@dataclass(frozen=True)
class Case:
    """`claims` are in the order of the file, which says nothing of their order in time."""

    group: str
    claims: tuple[Claim, Claim]

    @property
    def holds(self):
        return max(self.claims, key=lambda claim: claim.when).text


def make_cases(seed):
    chance, cases = random.Random(seed), []
    for number, service in enumerate(SERVICES * 2):
        template, values = CLAIMS[(seed + number // len(SERVICES)) % len(CLAIMS)]
        group = list(SPELLINGS)[number % len(SPELLINGS)]
        day = FIRST_DAY + timedelta(days=chance.randrange(120))
        times = [day + timedelta(seconds=second) for second in chance.sample(range(86_400), 2)]
        claims = [
            Claim(template.format(service, value), when, _spelled(when, spelling, chance))
            for value, when, spelling in zip(chance.sample(values, 2), times, SPELLINGS[group], strict=True)
        ]
        cases.append(Case(group, tuple(chance.sample(claims, 2))))
    return cases


def _spelled(when, spelling, chance):
    if spelling == "offset":
        return when.astimezone(timezone(timedelta(hours=chance.choice((-8, -3, 2, 9))))).isoformat()
    return f"{when:%Y-%m-%d}" if spelling == "day" else f"{when:%Y-%m-%dT%H:%M:%SZ}"


def memory_file(cases, cut_to_days=False):
    claims = [case.claims[side] for side in (0, 1) for case in cases]
    stamps = [f"{claim.when:%Y-%m-%d}" if cut_to_days else claim.written for claim in claims]
    lines = (f"- {claim.text} `[written_at: {stamp}]`\n" for claim, stamp in zip(claims, stamps, strict=True))
    return "# Memory\n\n" + "".join(lines)


def suggestions(cases, cut_to_days):
    """The text to keep for each case, or None. A pair that was not found at all is "missed"."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "MEMORY.md").write_text(memory_file(cases, cut_to_days), encoding="utf-8")
        with opened(Path(folder)) as ws:
            kept = {frozenset((p.a.text, p.b.text)): p.suggestion.keep for p in ws.conflicts.all()}
    answers = (kept.get(frozenset(claim.text for claim in case.claims), "missed") for case in cases)
    return [getattr(answer, "text", answer) for answer in answers]


def measure(stores, seed=0):
    """Counts by who answered, the group of cases, and the outcome."""
    counts = Counter()
    for number in range(stores):
        cases = make_cases(seed + number)
        for name, answers in (
            ("memdesk", suggestions(cases, cut_to_days=False)),
            ("memdesk, cut to days", suggestions(cases, cut_to_days=True)),
            ("file position", [case.claims[1].text for case in cases]),
        ):
            for case, answer in zip(cases, answers, strict=True):
                outcome = {None: "abstained", "missed": "missed", case.holds: "right"}.get(answer, "wrong")
                counts[name, case.group, outcome] += 1
    return counts


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--stores", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    counts, outcomes = measure(options.stores, options.seed), ("right", "abstained", "wrong", "missed")
    print(f"{'':42}" + "".join(f"{outcome:>10}" for outcome in outcomes))
    for name in dict.fromkeys(name for name, _, _ in counts):
        for group in SPELLINGS:
            print(f"{name:22}{group:20}" + "".join(f"{counts[name, group, o]:10}" for o in outcomes))


if __name__ == "__main__":
    main()
