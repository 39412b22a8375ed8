-- A rowid is a memory's number times 10,001, plus 0 for the whole memory or n for its nth sentence.
CREATE VIRTUAL TABLE conflict_index USING fts5(
    keys, detail = none, columnsize = 0, tokenize = "ascii tokenchars '_'"
);
INSERT INTO conflict_index (conflict_index, rank) VALUES ('hashsize', 8000000), ('crisismerge', 4);

-- Memories that came or went since the last update. `indexed` ones only wait to be matched.
CREATE TABLE conflict_work (number INTEGER PRIMARY KEY, indexed INTEGER NOT NULL DEFAULT 0);
CREATE TRIGGER conflict_memory_added AFTER INSERT ON memories BEGIN
    INSERT OR REPLACE INTO conflict_work (number) VALUES (new.number);
END;
CREATE TRIGGER conflict_memory_removed AFTER DELETE ON memories BEGIN
    INSERT OR REPLACE INTO conflict_work (number) VALUES (old.number);
END;

-- Of the memories with one wording, only the one that `leads` is in conflict_index.
CREATE TABLE conflict_wordings (
    number INTEGER PRIMARY KEY, wording TEXT NOT NULL, name TEXT NOT NULL, leads INTEGER NOT NULL
);
CREATE INDEX conflict_twins ON conflict_wordings (wording, leads, name);
CREATE INDEX conflict_followers ON conflict_wordings (wording) WHERE NOT leads;

-- What the detector found between two memories, by number, a < b. `finding` is a Verdict as JSON.
CREATE TABLE conflict_findings (
    a INTEGER NOT NULL, b INTEGER NOT NULL, finding TEXT NOT NULL, PRIMARY KEY (a, b)
) WITHOUT ROWID;
CREATE INDEX conflict_findings_by_b ON conflict_findings (b);

-- Findings, twins and Contradiction threads under memory ids, before dismissals and flags.
-- `texts` and `passages` are the keys of dismissals. Those of a `series` are held back.
CREATE TABLE conflict_queue (
    id TEXT PRIMARY KEY, a TEXT NOT NULL, b TEXT NOT NULL, texts TEXT NOT NULL,
    passages TEXT NOT NULL, priority REAL NOT NULL, finding TEXT NOT NULL, series INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX conflict_queue_by_a ON conflict_queue (a);
CREATE INDEX conflict_queue_by_b ON conflict_queue (b);
