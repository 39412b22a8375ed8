-- What the hook after an agent's reads and edits answers from. See store/recall/.

-- What the memory `id` in the file `path` says about `target`, a file or folder from the repository's top.
CREATE TABLE remarks (
    target TEXT NOT NULL, path TEXT NOT NULL, id TEXT NOT NULL, line INTEGER NOT NULL,
    text TEXT NOT NULL, worth INTEGER NOT NULL
);
CREATE INDEX remarks_by_target ON remarks (target, worth DESC);
CREATE INDEX remarks_by_path ON remarks (path);

-- `signature` covers the file's text and the repository's files. `stat` is its size and time.
CREATE TABLE remarked_files (path TEXT PRIMARY KEY, signature TEXT NOT NULL, stat TEXT NOT NULL) WITHOUT ROWID;

-- An entry is named by a hash of its id, and read from the timeline itself, so a purge leaves nothing here.
CREATE TABLE entry_targets (target TEXT NOT NULL, occurred_at_ms INTEGER NOT NULL, entry TEXT NOT NULL);
CREATE INDEX entry_targets_by_target ON entry_targets (target);

-- `globs` is JSON.
CREATE TABLE scoped_rules (
    path TEXT NOT NULL, id TEXT NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL, globs TEXT NOT NULL
);

-- The files that an agent loads by itself: for `globs`, or else for what lies in `folder`. It cuts off the
-- lines from `cut` on.
CREATE TABLE loaded_files (
    agent TEXT NOT NULL, path TEXT NOT NULL, folder TEXT NOT NULL, globs TEXT NOT NULL, cut INTEGER NOT NULL
);

-- `fact` quotes only files, never a model. `sure` is 0 for a hint.
CREATE TABLE doubted_passages (
    path TEXT NOT NULL, id TEXT NOT NULL, line INTEGER NOT NULL, code TEXT NOT NULL, fact TEXT NOT NULL,
    sure INTEGER NOT NULL
);
CREATE INDEX doubted_passages_by_path ON doubted_passages (path, id);

-- What each session has had. Both are hashes.
CREATE TABLE told (
    session TEXT NOT NULL, thing TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (session, thing)
) WITHOUT ROWID;
