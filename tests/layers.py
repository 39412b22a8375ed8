"""Small agent-memory layers, written out for tests."""

from datetime import date, timedelta

CONTINUITY = "memory/continuity.md"
LOG = "# Log\n\n## Memory References\n\n- Referenced: {}\n"
ARCHIVE = "memory/archive/2026-Q3.md"
ARCHIVE_INDEX = "memory/archive/INDEX.md"


def footer(name, tier="active", uses=1, created="2026-01-01", last_used="2026-01-01", more=""):
    dates = f"created: {created} | last_used: {last_used}"
    return f"<!-- id: {name} | {dates} | uses: {uses} | tier: {tier}{more} -->"


def fact(name, text=None, **fields):
    return f"- {text or f'The claim called {name}.'}\n  {footer(name, **fields)}\n"


def logs(count, named=None):
    """One log a day from 1 January 2026. `named` has, by position, what a log lists."""
    days = (date(2026, 1, 1) + timedelta(days=n) for n in range(count))
    return {
        f"memory/sessions/{day}-120000.md": LOG.format((named or {}).get(n, "")) for n, day in enumerate(days)
    }


def layer(*facts, state="- **last_review:** (none yet)\n"):
    return {CONTINUITY: f"# Continuity\n\n## Project State\n\n{state}\n## Key Decisions\n\n{''.join(facts)}"}


def text(root, path=CONTINUITY):
    return (root / path).read_bytes().decode()


def found(run, code, field="id"):
    return [finding[field] for finding in run("check", "--json").json if finding["code"] == code]
