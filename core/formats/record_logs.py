"""One file that holds many decision records, such as `ADR.md` or `DECISIONS.md`."""

import re
from collections.abc import Iterator
from contextlib import suppress

from memdesk.core.errors import Unreadable
from memdesk.core.formats.base import Format, Tree, join
from memdesk.core.formats.notes import read_note
from memdesk.core.formats.traits import Traits
from memdesk.core.markdown.document import Document
from memdesk.core.memory import MemoryFile
from memdesk.core.patterns import compile_late

RECORD_LOG = "record-log"
_NAME = compile_late(r"(?:adrs?|(?:\w+[-_ ])?decisions?(?:[-_ ]?(?:records|log))?)\.md", re.I)


def claim(tree: Tree) -> Iterator[MemoryFile]:
    for folder, names in tree.folders.items():
        for name in filter(_NAME.fullmatch, names):
            file = MemoryFile(join(folder, name), RECORD_LOG, folder)
            with suppress(Unreadable):
                decisions = read_note(file, Document(tree.peek(file.path)), None).decisions
                if any(found.key for found in decisions):
                    yield file


FORMAT = Format(claim, {RECORD_LOG: read_note}, traits={RECORD_LOG: Traits(past=True, stamped=False)})
