-- `number` is the order of capture. `position` is where lists show it, NULL for the undated.
-- `covered` mirrors the citations, so that a page never has to look through covered decisions.
CREATE TABLE timeline_sources (
    number INTEGER PRIMARY KEY, project TEXT NOT NULL, source TEXT NOT NULL,
    kind TEXT NOT NULL, outcome TEXT NOT NULL, origin TEXT NOT NULL, content TEXT NOT NULL,
    recorded_at_ms INTEGER NOT NULL, from_file INTEGER NOT NULL, dated TEXT NOT NULL, position INTEGER,
    covered INTEGER NOT NULL DEFAULT 0, withdrawn INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project, source)
);
CREATE INDEX timeline_sources_by_age ON timeline_sources (project, recorded_at_ms);
CREATE INDEX timeline_sources_uncovered ON timeline_sources (project, position, number)
    WHERE kind = 'decision' AND NOT covered AND NOT withdrawn;

-- Append only. `data` is the entry as JSON.
CREATE TABLE timeline_versions (
    project TEXT NOT NULL, entry TEXT NOT NULL, version INTEGER NOT NULL,
    recorded_at_ms INTEGER NOT NULL, data TEXT NOT NULL,
    UNIQUE (project, entry, version)
);

-- What lists sort and filter by, from each entry's newest version.
CREATE TABLE timeline_heads (
    project TEXT NOT NULL, entry TEXT NOT NULL, version INTEGER NOT NULL,
    occurred_at_ms INTEGER NOT NULL, status TEXT NOT NULL, supersedes TEXT,
    tags TEXT NOT NULL, words TEXT NOT NULL,
    UNIQUE (project, entry)
);
CREATE INDEX timeline_heads_in_order ON timeline_heads (project, occurred_at_ms, entry);
CREATE INDEX timeline_heads_by_status ON timeline_heads (project, status, occurred_at_ms, entry);
CREATE INDEX timeline_heads_by_predecessor ON timeline_heads (project, supersedes, occurred_at_ms, entry)
    WHERE supersedes IS NOT NULL;

-- Each source that any version of an entry has cited, and whether its head still does.
CREATE TABLE timeline_citations (
    project TEXT NOT NULL, source TEXT NOT NULL, entry TEXT NOT NULL, in_head INTEGER NOT NULL,
    PRIMARY KEY (project, source, entry)
) WITHOUT ROWID;
CREATE INDEX timeline_citations_by_entry ON timeline_citations (project, entry);
