BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'durable','durable_1_files','2026-12-25 12:56:25.845626+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'durable','durable_2_timeline','2026-12-25 12:56:25.849917+00:00');
CREATE TABLE aliases (
    old_path TEXT NOT NULL, old_key TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL,
    PRIMARY KEY (old_path, old_key)
) WITHOUT ROWID;
INSERT INTO "aliases" VALUES('{root}/MEMORY.md','d1bb64a8','{root}/MEMORY.md','3a11c6f8');
INSERT INTO "aliases" VALUES('{root}/MEMORY.md','26d26fef','{root}/MEMORY.md','d1bb64a8');
CREATE TABLE contents (digest TEXT NOT NULL UNIQUE, data BLOB NOT NULL);
INSERT INTO "contents" VALUES('40ef3e4cf15fcb73b87980b943097e6c85fd7043',X'785E0BC94855484DC92CC92F52C82C5628CBCCD5E3020043A10669');
INSERT INTO "contents" VALUES('1e01eae706f648df0084d2b3c3e7feac105dc198',X'785ED35588764DC92CC92F8AD54805D37AB9299A0A8F1AA6289465E672E92A78E6A5A4E69528946796642894242615EB710100C027115D');
INSERT INTO "contents" VALUES('e8b36cbbd41a078220cc63875633d630f62c11c0',X'785E5356F04DCDCD2FAA54082E494CCFCC4BE7020031BD05B4');
INSERT INTO "contents" VALUES('87bd2a76246c81bd307ef39214c2c9ba2c68ca5c',X'785ED355F0CC4B49CD2B5128CF2CC950282E484C4E2DD6E3D25570492DC8C9AF54C8CF53702BCA4C49AC040A02003B550E44');
INSERT INTO "contents" VALUES('515f4dceb4f34c83769e6bce0c69189f4f919037',X'785ED355F0CC4B49CD2B5128CF2CC9502829CF57282E484C4E2DD6E3D25570492DC8C9AF54C8CF53702BCA4C49AC040A02007D0A0FBE');
INSERT INTO "contents" VALUES('d53b213cfbbb3a4ce7ff98575526f119f60375cc',X'785E5356F04DCDCD2FAA54082E494CCFCC4BE7E2D25588363C3C3D5621BAA0283F2B35B92456C133AF2C3F3339B55821B12855A120B548A124352F31AF44C1CA4AC1C8C0C84CD7C052D7C050E151DB24242E170038C71BBA');
CREATE TABLE file_versions (
    number INTEGER PRIMARY KEY, path TEXT NOT NULL, digest TEXT, role TEXT NOT NULL,
    readable INTEGER NOT NULL, origin TEXT NOT NULL, since_ms INTEGER, at_ms INTEGER NOT NULL
);
INSERT INTO "file_versions" VALUES(1,'{root}/editor.md','40ef3e4cf15fcb73b87980b943097e6c85fd7043','indexed-note',1,'scan',NULL,1788264000000);
INSERT INTO "file_versions" VALUES(2,'{root}/MEMORY.md','1e01eae706f648df0084d2b3c3e7feac105dc198','index',1,'scan',NULL,1788264000000);
INSERT INTO "file_versions" VALUES(3,'{root}/staging.md','e8b36cbbd41a078220cc63875633d630f62c11c0','staging',1,'scan',1788264000000,1788264000000);
INSERT INTO "file_versions" VALUES(4,'{root}/MEMORY.md','87bd2a76246c81bd307ef39214c2c9ba2c68ca5c','index',1,'scan',1788264000000,1788264000000);
INSERT INTO "file_versions" VALUES(5,'{root}/editor.md',NULL,'indexed-note',1,'scan',1788264000000,1788264000000);
INSERT INTO "file_versions" VALUES(6,'{root}/MEMORY.md','515f4dceb4f34c83769e6bce0c69189f4f919037','index',1,'memdesk',1788264000000,1788264000000);
INSERT INTO "file_versions" VALUES(7,'{root}/staging.md','d53b213cfbbb3a4ce7ff98575526f119f60375cc','staging',1,'memdesk',1788264000000,1788264000000);
CREATE TABLE marks (
    kind TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (kind, path, key)
) WITHOUT ROWID;
INSERT INTO "marks" VALUES('staging-sessions','{root}/staging.md','876e3847','s1');
CREATE TABLE operation_files (
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE, position INTEGER NOT NULL,
    path TEXT NOT NULL, before TEXT, after TEXT, mode INTEGER,
    versioned INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (operation, position)
) WITHOUT ROWID;
INSERT INTO "operation_files" VALUES(1,0,'{root}/MEMORY.md','87bd2a76246c81bd307ef39214c2c9ba2c68ca5c','515f4dceb4f34c83769e6bce0c69189f4f919037',420,1);
INSERT INTO "operation_files" VALUES(2,0,'{root}/staging.md','e8b36cbbd41a078220cc63875633d630f62c11c0','d53b213cfbbb3a4ce7ff98575526f119f60375cc',420,1);
CREATE TABLE operations (
    number INTEGER PRIMARY KEY AUTOINCREMENT, root TEXT NOT NULL, project TEXT NOT NULL,
    actor TEXT NOT NULL, summary TEXT NOT NULL, at_ms INTEGER NOT NULL, phase TEXT NOT NULL,
    token TEXT NOT NULL, effects TEXT NOT NULL,
    undoes INTEGER, undone INTEGER NOT NULL DEFAULT 0, final INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "operations" VALUES(1,'{root}','repo:example.com/shop','person','edited MEMORY.md#3a11c6f8',1788264000000,'done','5a21fa1c74c3','{"aliases": [["{root}/MEMORY.md", "d1bb64a8", "{root}/MEMORY.md", "3a11c6f8"]]}',NULL,0,0);
INSERT INTO "operations" VALUES(2,'{root}','repo:example.com/shop','person','staged 876e3847: seen once; needs a second session (14 days left)',1788264000000,'done','2636cb89e8ef','{"marks": [["{root}/staging.md", "staging-sessions", "876e3847", null, "s1"]]}',NULL,0,0);
INSERT INTO "operations" VALUES(3,'{root}','repo:example.com/shop','person','Record timeline entry export',1788264000000,'done','d26019aad3d1','{"entries": [["export", 1]]}',NULL,0,0);
INSERT INTO "operations" VALUES(4,'{root}','repo:example.com/shop','person','Revise timeline entry export',1788264000000,'done','e3ce02e331d7','{"entries": [["export", 2]]}',NULL,0,0);
CREATE TABLE removed_memories (
    path TEXT NOT NULL, key TEXT NOT NULL, format TEXT NOT NULL, identity TEXT NOT NULL,
    version INTEGER NOT NULL, PRIMARY KEY (path, key)
) WITHOUT ROWID;
INSERT INTO "removed_memories" VALUES('{root}/editor.md','','note','9df20b4963073ca0',1);
CREATE TABLE root_files (
    root TEXT NOT NULL, path TEXT NOT NULL, shown TEXT NOT NULL, role TEXT NOT NULL,
    home TEXT NOT NULL, present INTEGER NOT NULL, PRIMARY KEY (root, path)
) WITHOUT ROWID;
INSERT INTO "root_files" VALUES('{key}','{root}/MEMORY.md','MEMORY.md','index','',1);
INSERT INTO "root_files" VALUES('{key}','{root}/editor.md','editor.md','indexed-note','',0);
INSERT INTO "root_files" VALUES('{key}','{root}/staging.md','staging.md','staging','',1);
CREATE TABLE root_looks (root TEXT PRIMARY KEY, at_ms INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "root_looks" VALUES('{key}',1788264000000);
CREATE TABLE timeline_citations (
    project TEXT NOT NULL, source TEXT NOT NULL, entry TEXT NOT NULL, in_head INTEGER NOT NULL,
    PRIMARY KEY (project, source, entry)
) WITHOUT ROWID;
INSERT INTO "timeline_citations" VALUES('repo:example.com/shop','person:2bd3e76c5903','export',1);
CREATE TABLE timeline_heads (
    project TEXT NOT NULL, entry TEXT NOT NULL, version INTEGER NOT NULL,
    occurred_at_ms INTEGER NOT NULL, status TEXT NOT NULL, supersedes TEXT,
    tags TEXT NOT NULL, words TEXT NOT NULL,
    UNIQUE (project, entry)
);
INSERT INTO "timeline_heads" VALUES('repo:example.com/shop','export',2,1788264000000,'adopted',NULL,'["data"]','export export as parquet simple. data');
CREATE TABLE timeline_sources (
    number INTEGER PRIMARY KEY, project TEXT NOT NULL, source TEXT NOT NULL,
    kind TEXT NOT NULL, outcome TEXT NOT NULL, origin TEXT NOT NULL, content TEXT NOT NULL,
    recorded_at_ms INTEGER NOT NULL, from_file INTEGER NOT NULL, dated TEXT NOT NULL, position INTEGER,
    covered INTEGER NOT NULL DEFAULT 0, withdrawn INTEGER NOT NULL DEFAULT 0,
    UNIQUE (project, source)
);
INSERT INTO "timeline_sources" VALUES(1,'repo:example.com/shop','person:2bd3e76c5903','decision','unknown','written in memdesk','Simple.',1788264000000,0,'',1788264000000,1,0);
CREATE TABLE timeline_versions (
    project TEXT NOT NULL, entry TEXT NOT NULL, version INTEGER NOT NULL,
    recorded_at_ms INTEGER NOT NULL, data TEXT NOT NULL,
    UNIQUE (project, entry, version)
);
INSERT INTO "timeline_versions" VALUES('repo:example.com/shop','export',1,1788264000000,'{"entry":"export","title":"Export as CSV","summary":"Simple.","occurred_at_ms":1788264000000,"occurred":"2026-09-01T12:00:00Z","status":"adopted","sources":["person:2bd3e76c5903"],"memories":[],"revisions":[],"supersedes":null,"tags":["data"]}');
INSERT INTO "timeline_versions" VALUES('repo:example.com/shop','export',2,1788264000000,'{"entry":"export","title":"Export as Parquet","summary":"Simple.","occurred_at_ms":1788264000000,"occurred":"2026-09-01T12:00:00Z","status":"adopted","sources":["person:2bd3e76c5903"],"memories":[],"revisions":[],"supersedes":null,"tags":["data"]}');
CREATE TABLE unseen_changes (
    path TEXT NOT NULL, key TEXT NOT NULL, format TEXT NOT NULL, identity TEXT NOT NULL,
    title TEXT NOT NULL, wording TEXT, origin TEXT NOT NULL, at_ms INTEGER NOT NULL,
    seen_version INTEGER, seen_key TEXT, seen_wording TEXT, UNIQUE (path, key)
);
INSERT INTO "unseen_changes" VALUES('{root}/MEMORY.md','aa8b20cf','entry','2cea56f27c5539bf','Deploy on Fridays.','aa8b20cf','scan',1788264000000,NULL,NULL,NULL);
INSERT INTO "unseen_changes" VALUES('{root}/editor.md','','note','9df20b4963073ca0','editor',NULL,'scan',1788264000000,1,'','6559f0e2');
INSERT INTO "unseen_changes" VALUES('{root}/MEMORY.md','3a11c6f8','entry','91cb3487695f5118','Indent with two spaces.','3a11c6f8','memdesk',1788264000000,2,'26d26fef','26d26fef');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX file_versions_by_path ON file_versions (path);
CREATE INDEX aliases_by_target ON aliases (path, key);
CREATE INDEX removed_memories_by_identity ON removed_memories (identity);
CREATE INDEX removed_memories_by_key ON removed_memories (key);
CREATE INDEX unseen_changes_by_identity ON unseen_changes (identity);
CREATE INDEX operations_unfinished ON operations (number) WHERE phase != 'done';
CREATE INDEX operation_files_by_path ON operation_files (path, versioned);
CREATE INDEX timeline_sources_by_age ON timeline_sources (project, recorded_at_ms);
CREATE INDEX timeline_sources_uncovered ON timeline_sources (project, position, number)
    WHERE kind = 'decision' AND NOT covered AND NOT withdrawn;
CREATE INDEX timeline_heads_in_order ON timeline_heads (project, occurred_at_ms, entry);
CREATE INDEX timeline_heads_by_status ON timeline_heads (project, status, occurred_at_ms, entry);
CREATE INDEX timeline_heads_by_predecessor ON timeline_heads (project, supersedes, occurred_at_ms, entry)
    WHERE supersedes IS NOT NULL;
CREATE INDEX timeline_citations_by_entry ON timeline_citations (project, entry);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('operations',4);
COMMIT;
PRAGMA user_version = 2;
