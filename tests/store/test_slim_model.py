"""Slimming keeps each sentence under its heading and within reach, keeps rules loaded, and can be undone."""

import random
import re
from itertools import count

import pytest

from memdesk.core.markdown.document import Document
from memdesk.core.markdown.passages import passages
from tests.support import apply, tree


def block(rng, mark):
    filler = "".join(f" Fact {mark}.{n} pads it out a little." for n in range(rng.choice([1, 8, 40])))
    return rng.choice(
        [
            f"Fact {mark} is prose.{filler}\n",
            f"- **Fact {mark} is a label**: it opens an item.{filler}\n",
            f"- Never break rule {mark}.\n- Fact {mark} is beside it.\n",
            f"Fact {mark} comes first.{filler} Always keep rule {mark}.{filler}\n",
            f"Fact {mark} is about `src/{rng.choice(['api', 'db'])}/a.py`.{filler}\n",
            f"Fact {mark} leads in:\n\n```sh\n# Fact {mark} in code\n```\n",
            "".join(f"{n}. Fact {mark} step {n} is done here.\n" for n in range(1, 15)),
            f"Fact {mark} has a note[^{mark}].{filler}\n\n[^{mark}]: Source {mark}.\n",
            f"<!-- Fact {mark} is hidden -->\n",
            "---\n",
        ]
    )


def text(rng, marks):
    parts = rng.choice([[], ["# Title\n"], ["# Title\n", "Fact opens.\n"]])
    for _ in range(rng.randint(0, 7)):
        parts.append(
            f"{rng.choice(['##', '##', '###'])} {rng.choice(['Notes', 'Build', 'Releasing', '設計'])}\n"
        )
        parts += (block(rng, next(marks)) for _ in range(rng.choice([0, 1, 3, 3, 25])))
    whole = "\n".join(parts) + block(rng, next(marks))
    return rng.choice(["", "\ufeff"]) + whole.replace("\n", rng.choice(["\n", "\r\n"]))


def sentences(texts):
    found = set()
    for own in texts:
        assert set(re.findall(r"\[\^\d+\]", own)) == set(re.findall(r"(\[\^\d+\]):", own))
        for passage in passages(Document(own).lines):
            heading = tuple(title for title in passage.headings[-1:] if title != "Title")
            found.update((words, heading) for words in re.findall(r"Fact [\d.]+[^.]*|rule \d+", passage.text))
    return found


@pytest.mark.parametrize("seed", [*range(8), 12, 45, 77])
def test_slimming_loses_no_sentence_and_no_rule_leaves_the_start(ws, write, root, seed):
    rng, marks = random.Random(seed), count()
    files = {name: text(rng, marks) for name in ("AGENTS.md", ".claude/rules/topic.md")}
    write(files | {"CLAUDE.md": "@AGENTS.md\n", "src/api/a.py": "\n", "src/db/a.py": "\n"})
    ws.scanner.scan()
    before, said = tree(root), sentences(files.values())
    (size,) = (context.chars + context.cut for context in ws.contexts.all("claude"))
    plans = 0
    for agent, to in (("claude", size // 2), (None, 0)):
        plans += bool(apply(ws, ws.slimming.plan(agent, to)))
        now = {name: content.decode() for name, content in tree(root).items()}
        assert said <= sentences(now.values())
        for name, own in files.items():
            assert all(rule in now[name] for rule in re.findall(r"(?:Never|Always) \w+ rule \d+\.", own))
        assert all(any(f"`{new}`" in now[name] for name in files) for new in now.keys() - before.keys())
    (after,) = ws.contexts.all("claude")
    assert {part.path for part in after.at_start} <= {"CLAUDE.md", *files}
    for _ in range(plans):
        apply(ws, ws.journal.plan_undo())
    assert tree(root) == before
