from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations

from memdesk.core.draft import Draft
from memdesk.core.formats.registry import traits
from memdesk.core.generated import generated_parts
from memdesk.core.health.findings import Harm, Level
from memdesk.core.health.fix import Fix, Repair, Stage
from memdesk.core.health.rule import Hit, Rule, about
from memdesk.core.memory import INSTRUCTION, Memory, MemoryFile, is_outside
from memdesk.core.slimming.copies import copy, is_addressed, make_import, plain_words
from memdesk.store.review.parts import ReviewParts

_FEWEST_SHARED = 3
_IMPORTERS = ("claude", "gemini")


def _each(change: Callable[[Draft, MemoryFile, MemoryFile], None]) -> Callable[[Repair[object]], None]:
    def apply(repair: Repair[object]) -> None:
        for finding in repair.findings:
            change(repair.draft, repair.file(finding.path), repair.file(finding.target))

    return apply


def _importer(one: MemoryFile, other: MemoryFile) -> MemoryFile | None:
    """An import loads at the start, so both must be files that do."""
    able = [file for file in (one, other) if traits(file).agent in _IMPORTERS]
    scoped = any(file.role.endswith("-rule") or " " in file.path for file in (one, other))
    return None if scoped else max(able, key=lambda file: traits(file).agent, default=None)


def _import(draft: Draft, one: MemoryFile, other: MemoryFile) -> None:
    make_import(draft, *((one, other) if _importer(one, other) == one else (other, one)))


def _fix(
    name: str, label: str, change: Callable[[Draft, MemoryFile, MemoryFile], None], usual: bool = False
) -> Fix:
    return Fix(
        name, label, "bring {} in step", "copied file", _each(change), Stage.LINES, on_request=not usual
    )


ADD_THERE = _fix("add-there", "add this to the other file", copy, usual=True)
COPY_THERE = _fix("copy-there", "make the other file say what this one does", copy)
COPY_HERE = _fix("copy-here", "make this file say what the other does", lambda draft, a, b: copy(draft, b, a))
IMPORT = _fix("import", "have one file import the other", _import)


def copies_apart(store: ReviewParts) -> Iterator[Hit]:
    """Two agents' files are copies if most of each is in the other, lines that name an agent aside."""
    homes: dict[str, dict[MemoryFile, dict[str, Memory]]] = defaultdict(lambda: defaultdict(dict))
    for memory in store.index.memories("format = ?", INSTRUCTION):
        if not is_addressed(memory.text, memory.headings):
            homes[memory.file.home][memory.file][plain_words(memory.text)] = memory
    for files in homes.values():
        for (one, ours), (other, theirs) in combinations(sorted(files.items()), 2):
            most = max(len(ours), len(theirs))
            if traits(one).agent == traits(other).agent or 2 * min(len(ours), len(theirs)) < most:
                continue
            shared = ours.keys() & theirs.keys()
            if max(most / 2, _FEWEST_SHARED) <= len(shared) < most:
                own = [[m for key, m in side.items() if key not in shared] for side in (ours, theirs)]
                (here, there), twin = (own, other) if own[0] else (own[::-1], one)
                yield _hit(store, sorted(here, key=lambda memory: memory.start), there, twin, len(shared))


def _hit(store: ReviewParts, here: list[Memory], there: list[Memory], twin: MemoryFile, agree: int) -> Hit:
    message = (
        f"{twin.path} is a copy of this file for another agent, but lacks this as it stands; "
        f"{agree} agree, {len(here)} only here, {len(there)} only there"
    )
    disk, files = store.project.disk, (here[0].file, twin)
    made = any(generated_parts(disk, file.path, disk.readable_text(file.path) or "") for file in files)
    fixes = [*[ADD_THERE] * (not there), COPY_THERE, COPY_HERE]
    fixes += [IMPORT] if _importer(*files) and not any(is_outside(file.path) for file in files) else []
    return about(here[0], message, *(() if made else fixes))._replace(target=twin.path)


RULE = Rule(
    code="copies-differ",
    level=Level.HINT,
    harm=Harm.TIDYING,
    summary="Two agents' instruction files are mostly the same, and differ in the rest.",
    explanation="One copy was edited and the other was not, so the two agents now follow different rules. "
    "Copy either way, or have one import the other so that it cannot happen again.",
    title=("instruction file differs from its copy", "instruction files differ from their copies"),
    fixes=(ADD_THERE, COPY_THERE, COPY_HERE, IMPORT),
    in_project=copies_apart,
    signature=lambda store: store.index.generation,
)
