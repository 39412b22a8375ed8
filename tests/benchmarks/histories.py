"""Orders from git against the true order, in seeded histories that real git commands build.

python -m tests.benchmarks.histories [HISTORIES_PER_SHAPE [PART_OF_A_SHAPES_NAME]]
"""

import os
import random
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from itertools import combinations
from pathlib import Path

from memdesk.core.known import known_order
from memdesk.core.moment import Order
from memdesk.store.workspace import Workspace

WORDS = "queue cache index build deploy token schema worker client report retry export ledger mailer".split()  # noqa: SIM905
FORGE = {"GIT_COMMITTER_NAME": "Forge", "GIT_COMMITTER_EMAIL": "forge@example.invalid"}


class World:
    """A repository, and the true time at which each sentence in it was written."""

    def __init__(self, folder, seed, rounds):
        self.rounds, self.commits = rounds, 9 * rounds
        self.root, self.chance, self.now = folder / "project", random.Random(seed), 1_767_225_600
        self.written, self.batch, self.branch = {}, 0, "main"
        (self.root / "memory").mkdir(parents=True)
        (self.root / "memory/MEMORY.md").write_text("# Memory\n\n")
        self.git("init", "-q", "-b", "main")
        self.work(1)

    def git(self, *args, skew=0, env=None):
        self.now += self.chance.choice([1, 40, 3000, 90_000])
        when = f"@{self.now + skew} +0000"
        who = {f"GIT_{role}_NAME": "Ada" for role in ("AUTHOR", "COMMITTER")}
        who |= {f"GIT_{role}_EMAIL": "ada@example.invalid" for role in ("AUTHOR", "COMMITTER")}
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when, "GIT_CONFIG_GLOBAL": os.devnull}
        environment = os.environ | who | dates | (env or {})
        subprocess.run(["git", *args], cwd=self.root, env=environment, check=True, capture_output=True)

    def sentence(self):
        self.now += self.chance.randint(1, 5000)
        text = f"The {' '.join(self.chance.sample(WORDS, 7))} takes {len(self.written)} steps."
        self.written[text] = self.now, self.batch
        return text

    def notes(self):
        """Each branch keeps to its own, so that merges need no person."""
        return sorted(self.root.glob(f"memory/{self.branch}-*.md"))

    def write(self):
        kind, notes = self.chance.choice(["entry", "note", "append", "append", "reword"]), self.notes()
        if kind == "entry" and self.branch == "main":
            index = self.root / "memory/MEMORY.md"
            index.write_text(f"{index.read_text()}- {self.sentence()}\n")
        elif kind in ("append", "reword") and notes:
            note = self.chance.choice(notes)
            text = " ".join(note.read_text().split())
            old = self.chance.choice([each for each in self.written if each in text])
            note.write_text(text.replace(old, f"{old} " * (kind == "append") + self.sentence()) + "\n")
        else:
            (self.root / f"memory/{self.branch}-{len(self.written)}.md").write_text(self.sentence() + "\n")

    def commit(self, skew=0):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work", skew=skew)
        self.batch += 1

    def work(self, commits, before_commit=lambda: None, skews=(0,)):
        for _ in range(commits):
            for _ in range(self.chance.randint(1, 2)):
                self.write()
            if self.chance.random() < 0.3:  # code is committed while the memory waits
                (self.root / f"{self.branch}.py").write_text(f"x = {self.now}\n")
                self.git("add", f"{self.branch}.py")
                self.git("commit", "-q", "-m", "Code")
            before_commit()
            self.commit(self.chance.choice(skews))

    def switch(self, branch, *options):
        self.git("switch", "-q", *options, branch)
        self.branch = branch

    def diverge(self):
        """Three commits on a branch and three on main, by turns. It ends on main."""
        name = f"topic{self.batch}"
        self.git("branch", name)
        for branch in [name, "main"] * 3:
            self.switch(branch)
            self.work(1)
        return name

    def rename(self):
        if notes := self.notes():
            self.chance.choice(notes).rename(self.root / f"memory/main-{self.now}.md")

    def rewrap(self):
        for note in self.notes():
            note.write_text(
                textwrap.fill(" ".join(note.read_text().split()), self.chance.randint(20, 90)) + "\n"
            )


def branching(join):
    def build(world):
        for _ in range(world.rounds):
            world.work(2)
            join(world, world.diverge())
        world.work(2)

    return build


def rebase(world, branch):
    world.git("rebase", "-q", "main", branch)
    world.switch("main")
    world.git("merge", "-q", "--ff-only", branch)


def squash(*message, env=None, delete=False):
    def join(world, branch):
        world.git("merge", "-q", "--squash", branch)
        world.git("commit", "-q", *message, env=env)
        if delete:
            world.git("branch", "-q", "-D", branch)

    return join


def stashed(world):
    """A new note waits in a stash while others are committed."""
    for _ in range(world.rounds):
        world.work(3)
        (world.root / f"memory/waiting-{world.batch}.md").write_text(world.sentence() + "\n")
        world.git("stash", "-q", "--include-untracked")
        world.batch += 1
        world.work(3)
        world.git("stash", "apply", "-q")
        world.commit()


def shallow(world):
    world.work(world.commits)
    world.git("clone", "-q", "--depth", str(6 * world.rounds), world.root.as_uri(), "../shallow")
    world.root = world.root.with_name("shallow")


def skewed(world):
    """One clock is wrong, by enough to run against the graph."""
    world.work(4 * world.rounds)
    world.work(1, skews=[sign * 1_500_000 for sign in (1, -1)])
    world.work(4 * world.rounds + 1)


SHAPES = {
    "straight": lambda world: world.work(world.commits),
    "branched and merged": branching(lambda world, branch: world.git("merge", "-q", "--no-edit", branch)),
    "rebased": branching(rebase),
    "squashed on a forge": branching(squash("-m", "Topic", env=FORGE)),
    "squashed, git's message": branching(squash("--no-edit")),
    "cherry-picked": branching(lambda world, branch: world.git("cherry-pick", f"main..{branch}")),
    "shallow": shallow,
    "times against the graph": skewed,
    "renames": lambda world: world.work(world.commits, world.rename),
    "rewrapping": lambda world: world.work(world.commits, world.rewrap),
    "squashed, own message": branching(squash("-m", "Topic")),
    "squashed, own message, branch deleted": branching(squash("-m", "Topic", delete=True)),
    "stashed": stashed,
}


def score(build, seed, rounds=2):
    """Of the pairs of sentences from different commits; a pair from one commit counts only if it is wrong."""
    with tempfile.TemporaryDirectory() as folder:
        world = World(Path(folder).resolve(), seed, rounds)
        build(world)
        ws = Workspace(world.root, home=Path(folder) / "store")
        ws.scanner.scan()
        files = [ws.evidence.of_file(file.path) for file in ws.index.files() if file.home == "memory"]
        known = {passage.text: times.of([passage]) for times in files for passage in times.passages}
        ws.close()
    counts = Counter()
    for first, second in combinations([text for text in world.written if text in known], 2):
        answer, apart = (
            known_order(known[first], known[second]),
            world.written[first][1] != world.written[second][1],
        )
        counts.update(pairs=apart, decided=apart and answer is Order.BEFORE, wrong=answer is Order.AFTER)
    return counts


def main(histories=20, only=""):
    print("| Shape | Pairs | Decided | Wrong |\n|---|--:|--:|--:|")
    for name, build in SHAPES.items():
        if only not in name:
            continue
        total = sum((score(build, seed) for seed in range(int(histories))), Counter())
        print(
            f"| {name} | {total['pairs']:,} | {total['decided'] / total['pairs']:.1%} | {total['wrong']} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
