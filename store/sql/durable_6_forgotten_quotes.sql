-- Short hashes of forgotten sentences, by which a shared file that repeats one stays hidden.
CREATE TABLE forgotten_quotes (project TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (project, hash)) WITHOUT ROWID;
