"""The timeline as a Markdown decision log, for people to read."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from memdesk.core.patterns import compile_late
from memdesk.core.text import counted
from memdesk.core.timeline.model import Entry, EntryStatus, Version

_MARKUP = compile_late(r"[\\`*\[\]<>#|~&]|(?<![^\W_])_|_(?![^\W_])")


def decision_log(project: str, entries: Sequence[Entry], forked: Collection[str] = ()) -> Iterator[str]:
    successors: dict[str, list[str]] = {}
    for entry in entries:
        if entry.supersedes and entry.status is not EntryStatus.RETRACTED:
            successors.setdefault(entry.supersedes, []).append(entry.id)
    yield f"# Decisions of {_plain(project)}"
    for entry in entries:
        fields = {
            "Entry": [entry.id],
            "Date": [str(entry.occurred)],
            "Status": [entry.status.value],
            "Forked": ["this is one of several versions that are not yet settled"] * (entry.id in forked),
            "Supersedes": [entry.supersedes] if entry.supersedes else [],
            "Superseded by": successors.get(entry.id, []),
            "Tags": list(entry.tags),
            "Sources": list(entry.sources),
            "Memories": list(entry.memories),
        }
        yield from ("", f"## {_plain(entry.title)}", "")
        yield from (f"- {name}: {_plain(', '.join(values))}" for name, values in fields.items() if values)
        yield ""
        yield from _quoted(entry.summary)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def changes_log(
    since: str, before: Mapping[str, Sequence[Version]], now: Mapping[str, Sequence[Version]]
) -> Iterator[str]:
    """What happened between two states of the entries' histories, in words, as for a pull request."""
    sections: dict[str, list[str]] = {"New": [], "Changed": [], "Removed": []}
    for id, history in sorted(now.items(), key=lambda item: (item[1][-1].entry.occurred_at_ms, item[0])):
        entry, earlier = history[-1].entry, before.get(id, ())
        if earlier and (earlier[-1].entry, earlier[-1].forked) == (entry, history[-1].forked):
            continue
        known = {version.id for version in earlier}
        authors = ", ".join(dict.fromkeys(v.author for v in history if v.author and v.id not in known))
        lines = ["", f"### {_plain(entry.title)}", ""]
        lines.append(
            _plain(f"{id}: {entry.status}, decided {entry.occurred}" + f"; by {authors}" * bool(authors))
        )
        points = list(_differences(earlier[-1].entry, entry)) if earlier else []
        points += [f"Supersedes {entry.supersedes}"] * bool(entry.supersedes and not earlier)
        points += ["Forked: this is one of several versions that are not yet settled"] * history[-1].forked
        points += ["The fork is settled"] * bool(earlier and earlier[-1].forked and not history[-1].forked)
        lines += ["", *(f"- {_plain(point)}" for point in points)] if points else []
        if not earlier:
            lines += ["", *_quoted(entry.summary)]
        elif (old := earlier[-1].entry.summary) != entry.summary:
            lines += [
                "",
                "The summary was:",
                "",
                *_quoted(old),
                "",
                "It is now:",
                "",
                *_quoted(entry.summary),
            ]
        sections["Changed" if earlier else "New"] += lines
    if gone := len(before.keys() - now.keys()):  # by number only, since a purge may have been of a secret
        sections["Removed"] = ["", f"{counted(gone, 'entry', 'entries')}, purged or deleted."]
    yield f"# Decisions since {_plain(since)}"
    for name, lines in sections.items():
        yield from ("", f"## {name}", *lines) if lines else ()
    yield from () if any(sections.values()) else ("", "No entry was added, changed or removed.")


def _differences(old: Entry, new: Entry) -> Iterator[str]:
    for name in ("title", "status", "occurred", "supersedes"):
        if (was := str(getattr(old, name) or "nothing")) != (now := str(getattr(new, name) or "nothing")):
            yield f"{name.capitalize()}: {was} → {now}"
    for name in ("tags", "sources", "memories", "revisions"):
        for verb, more, fewer in (("added", new, old), ("removed", old, new)):
            if values := [value for value in getattr(more, name) if value not in getattr(fewer, name)]:
                yield f"{name.capitalize()} {verb}: {', '.join(values)}"


def _quoted(summary: str) -> Iterator[str]:
    """In a quote, a summary's own headings and open fences cannot swallow the entries after it."""
    return (f"> {line}".rstrip() for line in summary.replace("<", "&lt;").splitlines())
