-- Beside the timeline's tables, in a work tree's cache of `.memdesk/`.
CREATE TABLE shared_marks (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));

-- Each file as it was last read, so that a change to one entry reads only that entry's files.
-- `status` is its mode, size and times. `subject` is empty if it is damaged, and `problem` is JSON.
CREATE TABLE shared_files (name BLOB PRIMARY KEY, status TEXT NOT NULL, subject TEXT NOT NULL, problem TEXT);
CREATE INDEX shared_files_by_subject ON shared_files (subject);
CREATE INDEX shared_files_with_problems ON shared_files (name) WHERE problem NOT NULL;

-- Digests of each entry and source as they were last stored, and of what the tables were filled from.
CREATE TABLE shared_state (part TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (part, name));
