-- A Known as JSON, null until the evidence has been read.
ALTER TABLE memories ADD COLUMN known TEXT;
CREATE INDEX memories_undecided ON memories (path) WHERE known IS NULL;

-- The digests of the wordings in a blob or a saved text, by its name. Null if it is no text.
CREATE TABLE wordings (content TEXT PRIMARY KEY, keys TEXT);

-- Where each wording of a file came from, for the content that `digest` names.
CREATE TABLE origins (path TEXT PRIMARY KEY, digest TEXT NOT NULL, data TEXT NOT NULL);
