"""Removing a dead link, or pointing it elsewhere."""

import re
from collections.abc import Sequence

from memdesk.core.draft import Draft
from memdesk.core.errors import Stale
from memdesk.core.formats import roles
from memdesk.core.formats.continuity.footers import find_footers, linked_ids, with_fields
from memdesk.core.formats.continuity.succession import check_succession
from memdesk.core.formats.index_lines import warn_of_riders
from memdesk.core.grouping import grouped
from memdesk.core.health.findings import Finding
from memdesk.core.markdown.blocks import mask_code_spans, without_fences
from memdesk.core.markdown.document import Edit
from memdesk.core.markdown.links import LEADING_NAME, WIKI_LINK, link_target, links_in, spliced, wiki_name
from memdesk.core.markdown.words import BULLET
from memdesk.core.memory import IndexLine, MemoryFile, beside, stem
from memdesk.core.rewording import reword


def fix_links(draft: Draft, file: MemoryFile, links: Sequence[tuple[Finding, str]]) -> None:
    """Each finding with its new target, or with none to remove the link and keep its words."""
    document = draft.document(file.path)
    lines = list(document.lines)
    removed = set()
    by_target = grouped(draft.reading(file).outline.links, lambda link: link.target)
    for finding, new in links:
        if file.role in (*roles.INDEXES, roles.ARCHIVE_INDEX):
            removed |= _fix_index(draft, file, lines, finding, by_target.get(finding.target, []), new)
            continue
        before = list(lines)
        if file.role in (roles.CONTINUITY, roles.THREAD, roles.ARCHIVE):
            _fix_footer(draft, file.home, lines, finding, new)
        else:
            _fix_wiki_links(lines, finding.target, new)
        if lines == before:
            raise Stale(f"{finding.place}: the link to {finding.target} is no longer there")
    gone = {number for span in removed for number in range(*span)}
    changed = {n for n, line in enumerate(lines) if line != document.lines[n]} - gone
    edits = [*document.removals(removed), *(Edit(n, n + 1, [lines[n]]) for n in changed)]
    touched = [m for m in draft.reading(file).memories if not changed.isdisjoint(range(m.start, m.end))]
    for old, now in zip(touched, draft.edit(file, edits, touched, len(touched)), strict=True):
        draft.moved(old, now)


def fix_imports(draft: Draft, file: MemoryFile, imports: Sequence[tuple[Finding, str]]) -> None:
    """Each finding with its new spelling, or with none to take the import out and keep the other words."""
    document = draft.document(file.path)
    changed: dict[int, str] = {}
    removed = []
    # Symlinks give one import a finding under each name.
    for finding, new in {(each[0].line, each[0].target): each for each in imports}.values():
        number, written = finding.line - 1, re.escape(finding.target).replace(r"\ ", r"\\? ")
        line = changed.get(number, "".join(document.lines[number : number + 1]))
        mention = re.compile(rf"@{written}(?![\w/-]|\.\w)|#\[\[file:\s*{written}[^\]]*\]\]")
        if not (found := mention.search(line)):
            raise Stale(f"{finding.place}: the import of {finding.target} is no longer there")
        if new:
            spelled = "@" + new.replace(" ", "\\ ") if found[0][0] == "@" else f"#[[file:{new}]]"
            changed[number] = spelled.join(mention.split(line))
        elif mention.sub("", line).strip(" \t-*+"):
            changed[number] = f"`{finding.target}`".join(mention.split(line))
        else:
            removed.append((number, number + 1))
    edits = (Edit(number, number + 1, [line]) for number, line in changed.items())
    reword(draft, file, [*document.removals(removed), *edits])


def _fix_index(
    draft: Draft, file: MemoryFile, lines: list[str], finding: Finding, links: list[IndexLine], new: str
) -> set[tuple[int, int]]:
    """Returns the spans to take out."""
    if not links:
        raise Stale(f"{finding.place}: the link to {finding.target} is no longer there")

    leading = {link.start for link in links if link.leads}
    dead = [link for link in links_in(lines) if link.note and beside(file.path, link.note) == finding.target]
    if new:
        changes = [
            link.retargeted(link_target(new) + "".join(link.target.partition("#")[1:])) for link in dead
        ]
    else:
        changes = [link.replaced(link.title) for link in dead if link.line not in leading]
    definitions = {(link.target_place[0], link.target_place[0] + 1) for link in dead if link.label}
    lines[:] = spliced(lines, changes)
    for link in links:
        if new or not link.leads:
            own = lines[link.start : link.end]
            _fix_wiki_links(own, stem(finding.target), new.removesuffix(".md"))
            bullet = BULLET.match(own[0]) if link.leads else None
            if bullet and (name := LEADING_NAME.match(own[0], bullet.end())):
                own[0] = own[0][: name.start("target")] + new + own[0][name.end("target") :]
            lines[link.start : link.end] = own
        elif file.role in roles.INDEXES:
            warn_of_riders(draft, file, link)
    return set() if new else {(link.start, link.end) for link in links if link.leads} | definitions


def _fix_footer(draft: Draft, home: str, lines: list[str], finding: Finding, new: str) -> None:
    for footer in find_footers(lines):
        for field in ("supersedes", "superseded-by"):
            names = linked_ids(footer.fields.get(field, ""))
            if footer.line >= finding.line - 1 and finding.target in names:
                earlier, later = (new, footer.id) if field == "supersedes" else (footer.id, new)
                check_succession(draft, home, {earlier}, later)
                value = ", ".join(new if name == finding.target else name for name in names)
                lines[footer.line] = with_fields(lines[footer.line], footer, {field: value})
                return


def _fix_wiki_links(lines: list[str], old: str, new: str) -> None:
    masked = mask_code_spans(without_fences("\n".join(lines)))
    for number, visible in enumerate(masked.split("\n")):
        for link in reversed(list(WIKI_LINK.finditer(visible))):
            line = lines[number]
            inner = line[link.start(1) : link.end(1)]
            if wiki_name(link[1]).casefold() == old.casefold():
                words = f"[[{inner.replace(wiki_name(inner), new, 1)}]]" if new else inner.rpartition("|")[2]
                lines[number] = line[: link.start()] + words + line[link.end() :]
