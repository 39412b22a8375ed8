"""Any series of split, merge, rename and fit keeps each sentence under its heading, and can be undone."""

import random
import re
from collections import Counter

import pytest

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import passages
from tests.support import apply, tree

NOTES = ["alpha", "beta_two", "gamma-3", "delta"]
FORMS = [
    "- [N]({}.md) — Fact hook{}",
    "- {}.md: Fact hook{}",
    "- Fact {1} in [N]({0}.md)",
    "- [[{}]] Fact hook{}",
]
HARM = ("dangling", "orphan", "not-loaded")


def blocks(rng, count, marks):
    for _ in range(count):
        mark, note = f"Fact {next(marks)}", rng.choice(NOTES)
        yield rng.choice(
            [
                "".join(f"- {mark}.{n} holds\n" for n in range(rng.randint(1, 9))),
                f"- {mark} is long{' and longer' * 40}\n  - {mark} nested\n",
                f"{mark} is prose. See [it]({note}.md#notes) and [[{note}]].\n",
                f"```sh\n## Notes\n{mark}\n```\n",
                f"| {mark} | a |\n|---|---|\n",
                f"1. {mark} first\n2. Fact back up.\n3. {mark} last\n",
                f"- Fact back up.\n- Fact run `git branch -{rng.choice('dD')} x`.\n",
                f"{mark} leads in:\n- Fact back up.\n",
                f"{mark} has a source[^{(own := next(marks))}].\n\n[^{own}]: Fact source {own}.\n",
            ]
        )


def text(rng, size, marks):
    parts = ["# Title\n"]
    for _ in range(size):
        day = f"2026-0{rng.randint(1, 8)}-1{rng.randint(0, 9)}: work"
        parts.append(f"{rng.choice(['##', '##', '###'])} {rng.choice(['Notes', 'Build', day, day])}\n")
        parts += blocks(rng, rng.randint(1, 2), marks)
    return rng.choice(["\n", "\n", ""]).join(parts)


def folder(rng):
    marks = iter(range(10**6))
    files = {f"{name}.md": text(rng, 3, marks) for name in NOTES}
    files["alpha.md"] = "---\nname: alpha\ntype: user\n---\n" + files["alpha.md"]
    listing = "".join(rng.choice(FORMS).format(name, next(marks)) + "\n" for name in NOTES)
    parts = [text(rng, rng.choice([4, 24, 40]), marks), f"\n## Index\n{listing}", text(rng, 2, marks)[8:]]
    files["MEMORY.md"] = "".join(parts)
    return {name: own.replace("\n", rng.choice(["\n", "\r\n"])) for name, own in files.items()}


def facts(root):
    """Each sentence of a live file with its heading, and each list of steps whole. Links may be respelled."""
    found = set()
    for content in tree(root).values():
        lines = Document(content.decode()).lines
        text = "\n".join(lines)
        if "status: superseded" in text:
            continue
        assert set(re.findall(r"\[\^\d+\]", text)) == set(re.findall(r"(\[\^\d+\]):", text))
        found.update(re.findall(r"1\. Fact.*\n2\. .*\n3\. .*|Fact \d+ leads in:\s+- Fact back up.", text))
        found.update(re.findall(r"Fact source \d+", text))
        for passage in passages(lines):
            words = re.sub(r"\]\([^)]*\)|\[\[.*?\]\]", "", passage.text)
            if words.startswith(("Fact", "| Fact")) and passage.form != "description":
                found.add((words.partition(" See [it")[0], passage.headings[-1:]))
    return {fact.replace("\n\n", "\n") if isinstance(fact, str) else fact for fact in found}


def harm(ws):
    return Counter(finding.code for finding in ws.health.rows(ws.health.keys()) if finding.code in HARM)


def step(rng, ws, number):
    live = [memory for memory in ws.memories.all() if memory.live]
    notes = [memory.id for memory in live if not memory.key]
    match rng.choice(["split", "split", "merge", "rename", "fit"]):
        case "split":
            file = rng.choice(sorted({memory.file for memory in live}))
            entries = [memory for memory in live if memory.key and memory.file == file]
            parts = [part.id for part in (*ws.sections.of(file), *entries)]
            return ws.tidying.plan_split(rng.sample(parts, min(len(parts), 2))) if parts else None
        case "merge":
            keep, other = rng.sample(notes, 2) if len(notes) > 1 else (None, None)
            return keep and ws.tidying.plan_merge(keep, [other])
        case "rename":
            return ws.tidying.plan_rename(rng.choice(notes), f"a_much_longer_name_{number}")
    return ws.tidying.plan_fit()


@pytest.mark.parametrize("seed", [*range(5), 13])
def test_tidying_loses_no_line_and_breaks_nothing(ws, write, root, seed):
    rng = random.Random(seed)
    write(folder(rng))
    ws.scanner.scan()
    states, said = [tree(root)], facts(root)
    for number in range(5):
        before = harm(ws)
        plan = step(rng, ws, number)
        if not plan or plan.empty:
            continue
        apply(ws, plan)
        states.append(tree(root))
        assert said <= facts(root)
        after = harm(ws)
        assert not after - before, plan.summary
        assert not (plan.summary.startswith("fitted") and after["not-loaded"])
    for state in states[-2::-1]:
        apply(ws, ws.journal.plan_undo())
        assert tree(root) == state
