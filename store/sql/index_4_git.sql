-- What git said of each commit, read once. `data` is JSON, and holds no subject and no text of a file.
-- `repository` also names what a shallow or partial clone lacks, since that changes what git says.
CREATE TABLE commits (
    repository TEXT NOT NULL, id TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (repository, id)
);
