-- What is known of the person's chats. No transcript is kept, so these outlive the agents' own files.
-- `project_path` is the project's main folder.

-- `read_bytes` is where the next reading starts, if the bytes before it still have `read_digest`.
-- `first_message` and `last_message` are digests, by which a continuation is known.
CREATE TABLE chat_files (
    number INTEGER PRIMARY KEY, project_path TEXT NOT NULL, path TEXT NOT NULL, format TEXT NOT NULL,
    session TEXT NOT NULL, parent TEXT NOT NULL, subagent INTEGER NOT NULL,
    began TEXT NOT NULL, ended TEXT NOT NULL, first_message TEXT NOT NULL, last_message TEXT NOT NULL,
    size INTEGER NOT NULL, modified_ns INTEGER NOT NULL,
    read_bytes INTEGER NOT NULL, read_digest TEXT NOT NULL, skipped INTEGER NOT NULL,
    UNIQUE (project_path, path)
);

-- A digest for each message, which its copies share. `waits` until a model has read it; null if it is
-- only a landmark.
CREATE TABLE chat_messages (
    file INTEGER NOT NULL REFERENCES chat_files ON DELETE CASCADE, digest TEXT NOT NULL, waits INTEGER,
    PRIMARY KEY (file, digest)
) WITHOUT ROWID;
CREATE INDEX chat_messages_by_digest ON chat_messages (digest);

-- The notes that a chat's agent opened, with the last time, or wrote.
CREATE TABLE chat_notes (
    file INTEGER NOT NULL REFERENCES chat_files ON DELETE CASCADE, path TEXT NOT NULL,
    opened TEXT, written INTEGER NOT NULL, PRIMARY KEY (file, path)
) WITHOUT ROWID;

-- Each time that the person `said` a lesson. `path` is the queue of its candidate, which has `key`; or else
-- the file of the rule that says it already, in the words `quote`. `unloaded`: the agent did not load it then.
CREATE TABLE sightings (
    path TEXT NOT NULL, key TEXT NOT NULL, message TEXT NOT NULL, project_path TEXT NOT NULL,
    content TEXT NOT NULL, quote TEXT NOT NULL,
    session TEXT NOT NULL, agent TEXT NOT NULL, time TEXT NOT NULL, said TEXT NOT NULL,
    unloaded INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (path, key, message)
) WITHOUT ROWID;
