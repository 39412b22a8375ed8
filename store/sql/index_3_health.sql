-- Worked out from the tables above by Decay.update and Health.update, one layout's folder (`home`)
-- at a time. `signature` digests what a folder's rows were made from.
CREATE TABLE layers (
    home TEXT PRIMARY KEY, signature TEXT NOT NULL,
    logs INTEGER NOT NULL, first_day TEXT NOT NULL, last_day TEXT NOT NULL, policy TEXT NOT NULL
) WITHOUT ROWID;

-- The positions of the session logs that name an id.
CREATE TABLE uses (home TEXT, id TEXT, positions TEXT NOT NULL, PRIMARY KEY (home, id)) WITHOUT ROWID;

-- Footers that refresh would change, in the order of their rowid.
CREATE TABLE refreshes (key TEXT NOT NULL UNIQUE, home TEXT NOT NULL, data TEXT NOT NULL);

-- A `round` is a set of checks that run together: of a folder, of agents, against the code, or one rule's.
CREATE TABLE checked (round TEXT, home TEXT, signature TEXT NOT NULL, PRIMARY KEY (round, home)) WITHOUT ROWID;

CREATE TABLE findings (
    key TEXT PRIMARY KEY, dismissed_as TEXT NOT NULL, home TEXT NOT NULL,
    code TEXT NOT NULL, level TEXT NOT NULL, harm INTEGER NOT NULL, id TEXT NOT NULL,
    fingerprint TEXT NOT NULL, path TEXT NOT NULL, line INTEGER NOT NULL, message TEXT NOT NULL,
    fixes TEXT NOT NULL, usual TEXT NOT NULL, target TEXT NOT NULL, suggestion TEXT NOT NULL,
    sort_key TEXT NOT NULL, details TEXT NOT NULL, rank INTEGER NOT NULL, round TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX findings_in_order ON findings (rank, code, sort_key, path, line);

-- By commit, the names whose definitions it took out, one on each line.
CREATE TABLE removed_names (id TEXT PRIMARY KEY, names TEXT NOT NULL);

-- `name` is what a memory or an index line calls another memory, in lower case.
CREATE TABLE mentions (
    name TEXT, home TEXT, path TEXT, line INTEGER, id TEXT, how TEXT,
    PRIMARY KEY (name, home, path, line, id, how)
) WITHOUT ROWID;
