-- Every `path` here is a real path. Each distinct text is kept once, compressed with zlib.
CREATE TABLE contents (digest TEXT NOT NULL UNIQUE, data BLOB NOT NULL);

-- `digest` is null where the file had gone. It changed between `since_ms` and `at_ms`;
-- `since_ms` is null for what a first look found.
CREATE TABLE file_versions (
    number INTEGER PRIMARY KEY, path TEXT NOT NULL, digest TEXT, role TEXT NOT NULL,
    readable INTEGER NOT NULL, origin TEXT NOT NULL, since_ms INTEGER, at_ms INTEGER NOT NULL
);
CREATE INDEX file_versions_by_path ON file_versions (path);

-- The files that each root has shown, under the names that it gives them.
CREATE TABLE root_files (
    root TEXT NOT NULL, path TEXT NOT NULL, shown TEXT NOT NULL, role TEXT NOT NULL,
    home TEXT NOT NULL, present INTEGER NOT NULL, PRIMARY KEY (root, path)
) WITHOUT ROWID;
CREATE TABLE root_looks (root TEXT PRIMARY KEY, at_ms INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE aliases (
    old_path TEXT NOT NULL, old_key TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL,
    PRIMARY KEY (old_path, old_key)
) WITHOUT ROWID;
CREATE INDEX aliases_by_target ON aliases (path, key);

-- Memories that left their file, and the last version of the file that held them.
CREATE TABLE removed_memories (
    path TEXT NOT NULL, key TEXT NOT NULL, format TEXT NOT NULL, identity TEXT NOT NULL,
    version INTEGER NOT NULL, PRIMARY KEY (path, key)
) WITHOUT ROWID;
CREATE INDEX removed_memories_by_identity ON removed_memories (identity);
CREATE INDEX removed_memories_by_key ON removed_memories (key);

-- How each memory differs from when it was last seen. `wording` is a hash, null once the memory
-- has gone; the `seen_` columns are null if it is new.
CREATE TABLE unseen_changes (
    path TEXT NOT NULL, key TEXT NOT NULL, format TEXT NOT NULL, identity TEXT NOT NULL,
    title TEXT NOT NULL, wording TEXT, origin TEXT NOT NULL, at_ms INTEGER NOT NULL,
    seen_version INTEGER, seen_key TEXT, seen_wording TEXT, UNIQUE (path, key)
);
CREATE INDEX unseen_changes_by_identity ON unseen_changes (identity);

CREATE TABLE marks (
    kind TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (kind, path, key)
) WITHOUT ROWID;

-- `phase` runs pending, written, done. `token` names the temporary files; `effects` is JSON.
CREATE TABLE operations (
    number INTEGER PRIMARY KEY AUTOINCREMENT, root TEXT NOT NULL, project TEXT NOT NULL,
    actor TEXT NOT NULL, summary TEXT NOT NULL, at_ms INTEGER NOT NULL, phase TEXT NOT NULL,
    token TEXT NOT NULL, effects TEXT NOT NULL,
    undoes INTEGER, undone INTEGER NOT NULL DEFAULT 0, final INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX operations_unfinished ON operations (number) WHERE phase != 'done';

-- `versioned` is set once a scan has copied the step into file_versions.
CREATE TABLE operation_files (
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE, position INTEGER NOT NULL,
    path TEXT NOT NULL, before TEXT, after TEXT, mode INTEGER,
    versioned INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (operation, position)
) WITHOUT ROWID;
CREATE INDEX operation_files_by_path ON operation_files (path, versioned);
