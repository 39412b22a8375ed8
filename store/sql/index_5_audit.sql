-- Packets that were handed out, without their text, so that an answer can be checked against its own.
-- `paths` and `about` are JSON.
CREATE TABLE audit_packets (id TEXT PRIMARY KEY, kind TEXT NOT NULL, paths TEXT NOT NULL, about TEXT NOT NULL);

-- Readings against the code whose last answer asked for more. `state` is JSON, as a packet's `about`.
CREATE TABLE audit_rounds (id TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL);
