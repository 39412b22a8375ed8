"""Lists the offline rules' conflicts in folders of real memory, and scores them on labelled stores.

    python -m tests.benchmarks.conflicts FOLDER_OR_STORE ... [--layout entries|notes] [--errors]

A store is JSON, `{"memories": [{id, text}], "pairs": [{a, b, label}]}`. A pair that it does not list is
unrelated. It is written out as memory files and read as a user's would be.
"""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from memdesk.core.markdown.words import item_lines
from memdesk.store.workspace import Workspace
from tests.support import NOW

KINDS = ("conflict", "duplicate")


@dataclass
class Store:
    texts: dict[str, str]
    labels: dict[frozenset[str], str]


def load_store(path):
    data = json.loads(path.read_text(encoding="utf-8"))
    labels = {frozenset((pair["a"], pair["b"])): pair["label"] for pair in data["pairs"]}
    return Store({memory["id"]: memory["text"] for memory in data["memories"]}, labels)


@contextmanager
def opened(root):
    """A scanned workspace with a store of its own."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Workspace(root, home=Path(home), clock=lambda: NOW)) as ws,
    ):
        ws.scanner.scan()
        yield ws


def write_store(store, folder, layout):
    """Returns each memory's id in the store by its file and line."""
    lines, places = ["# Memory", ""], {}
    for id, text in store.texts.items():
        if layout == "notes":
            (folder / f"{id}.md").write_text(f"---\nname: {id}\ntype: project\n---\n\n{text}\n", "utf-8")
            places[f"{id}.md:1"] = id
            lines.append(f"- [{id}]({id}.md)")
        else:
            places[f"MEMORY.md:{len(lines) + 1}"] = id
            lines += item_lines(text)
    (folder / "MEMORY.md").write_text("\n".join(lines) + "\n", "utf-8")
    return places


def found_in(store, layout):
    with tempfile.TemporaryDirectory() as folder:
        places = write_store(store, Path(folder), layout)
        with opened(Path(folder)) as ws:
            return {frozenset((places[p.a.place], places[p.b.place])): p.kind for p in ws.conflicts.all()}


def tally(store, found):
    counts = Counter((label, "labelled") for label in store.labels.values())
    counts.update((kind, "found") for kind in found.values())
    counts.update((kind, "right") for pair, kind in found.items() if store.labels.get(pair) == kind)
    return counts


def precision_and_recall(counts, kind):
    return tuple(counts[kind, "right"] / max(1, counts[kind, whole]) for whole in ("found", "labelled"))


def pairs_in_folder(folder):
    """The number of live memories, and the open pairs."""
    with opened(folder) as ws:
        return sum(memory.live for memory in ws.memories.all()), ws.queue.open()


def print_folder(folder):
    live, pairs = pairs_in_folder(folder)
    conflicts = [pair for pair in pairs if pair.verdict.kind == "conflict"]
    duplicates = len(pairs) - len(conflicts)
    print(f"{folder.name}: {live} memories, {len(conflicts)} conflicts, {duplicates} duplicates")
    for pair in conflicts:
        _, _, reason, a, b, *_ = pair.verdict
        print(f"  {reason}\n    {pair.a}: {a.text}\n    {pair.b}: {b.text}")


def print_scores(name, counts):
    for kind in KINDS:
        precision, recall = precision_and_recall(counts, kind)
        right, found, labelled = (counts[kind, part] for part in ("right", "found", "labelled"))
        print(
            f"{name:16} {kind:10} precision {precision:.2f} ({right}/{found})"
            f"  recall {recall:.2f} ({right}/{labelled})"
        )


def print_errors(store, found):
    for pair in sorted({*found, *store.labels}, key=sorted):
        label, kind = store.labels.get(pair, "unrelated"), found.get(pair)
        if kind != (label if label in KINDS else None):
            print(f"  {label}, found as {kind or 'nothing'}")
            for id in sorted(pair):
                print(f"    {id}: {store.texts[id]!r}")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--layout", choices=("entries", "notes"), default="entries")
    parser.add_argument("--errors", action="store_true", help="print each missed and each false pair")
    options = parser.parse_args(arguments)
    total = Counter()
    for path in options.paths:
        if path.is_dir():
            print_folder(path)
        elif path.is_file():
            store = load_store(path)
            found = found_in(store, options.layout)
            print_scores(path.name, counts := tally(store, found))
            total += counts
            if options.errors:
                print_errors(store, found)
        else:
            parser.error(f"{path} does not exist")
    if total:
        print_scores("together", total)


if __name__ == "__main__":
    main()
