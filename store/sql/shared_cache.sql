-- Beside the timeline's tables, in a work tree's cache of `.memdesk/`.
CREATE TABLE shared_marks (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));

-- A digest of the folder and of each entry and source as they were last stored, and the problems found, as JSON.
CREATE TABLE shared_state (part TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (part, name));
