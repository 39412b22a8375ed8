"""The formats, in the order in which they claim files."""

from collections import defaultdict
from datetime import tzinfo
from weakref import WeakValueDictionary

from memdesk.core.draft import merge_marker_line
from memdesk.core.errors import Refused
from memdesk.core.formats import (
    hermes,
    indexed,
    instructions,
    openclaw,
    plain,
    record_logs,
    records,
    staging,
    vault,
)
from memdesk.core.formats.base import Editor, Format, Outside, Tree
from memdesk.core.formats.continuity import layer as continuity
from memdesk.core.formats.layouts import match
from memdesk.core.formats.traits import Traits
from memdesk.core.markdown.document import Document
from memdesk.core.memory import Memory, MemoryFile, Problem, Reading
from memdesk.core.secrets import secret_lines

FORMATS = (
    instructions.FORMAT,
    plain.REGENERATED_FORMAT,
    continuity.FORMAT,
    staging.FORMAT,
    hermes.FORMAT,
    openclaw.FORMAT,
    indexed.FORMAT,
    records.FORMAT,
    plain.AGENTS_FORMAT,
    vault.FORMAT,
    plain.NAMED_FORMAT,
    record_logs.FORMAT,
)

_PLAIN = Traits()
_in_use: WeakValueDictionary[tuple[MemoryFile, str, tzinfo | None], Reading] = WeakValueDictionary()


def claim_files(tree: Tree) -> dict[str, MemoryFile]:
    for format in FORMATS:
        taken: dict[str, set[str]] = defaultdict(set)
        for file in list(format.claim(tree)):
            tree.claimed.setdefault(file.path, file)
            folder, _, name = file.path.rpartition("/")
            taken[folder].add(name)
        for folder, names in taken.items():
            tree.folders[folder] = [name for name in tree.folders.get(folder, ()) if name not in names]
    return tree.claimed


def read_file(file: MemoryFile, text: str, zone: tzinfo | None = None) -> Reading:
    """Raises Unreadable for a file past a limit. A text is parsed once while its reading is held."""
    reader, key = _format(file).readers[file.role], (file, text, zone)
    return _in_use.get(key) or _in_use.setdefault(key, reader(file, Document(text), zone))


def text_problems(path: str, text: str) -> list[Problem]:
    """What is wrong with a file whatever its format."""
    message = "text shaped like a credential ({}); revoke it, then use forget"
    found = [
        Problem(path, line, message.format(kind), "secret-material") for line, kind in secret_lines(text)
    ]
    if line := merge_marker_line(text):
        found.append(Problem(path, line, "merge markers; finish the merge before editing", "conflict-marker"))
    return found


def traits(file: MemoryFile) -> Traits:
    for format in FORMATS:
        if file.role in format.traits:
            return format.traits[file.role]
    return _PLAIN


def agent_of(file: MemoryFile) -> str:
    """A layout that is no agent's, such as decision records, may lie in an agent's folder."""
    return traits(file).agent or (
        found.layout.agent if "." in file.home and (found := match(file.path)) else ""
    )


def roles_with(trait: str) -> list[str]:
    return [role for format in FORMATS for role, own in format.traits.items() if getattr(own, trait)]


def endings() -> tuple[str, ...]:
    return tuple(ending for format in FORMATS for ending in format.endings)


def outside() -> list[Outside]:
    return [place for format in FORMATS for place in format.outside]


def check_writable(file: MemoryFile) -> None:
    if reason := traits(file).read_only:
        raise Refused(f"{file.path} is read-only here: {reason}")


def editor(memory: Memory) -> Editor:
    return editor_in(memory.file, memory.format)


def editor_in(file: MemoryFile, name: str) -> Editor:
    """The file's own format has the first say, then the one that notes and entries come from, then any."""
    check_writable(file)
    return next(
        (f.editors[name] for f in (_format(file), indexed.FORMAT, *FORMATS) if name in f.editors), Editor()
    )


def _format(file: MemoryFile) -> Format:
    return next(format for format in FORMATS if file.role in format.readers)
