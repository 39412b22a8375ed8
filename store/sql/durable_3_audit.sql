-- The pairs that audits found. A `wording` is the digest of the passage in which the quote stood.
-- `old` and `new` are the model's fix for that side, or null.
CREATE TABLE audit_pairs (
    kind TEXT NOT NULL, score REAL NOT NULL, reason TEXT NOT NULL, subject TEXT NOT NULL,
    path_a TEXT NOT NULL, quote_a TEXT NOT NULL, wording_a TEXT NOT NULL, old_a TEXT, new_a TEXT,
    path_b TEXT NOT NULL, quote_b TEXT NOT NULL, wording_b TEXT NOT NULL, old_b TEXT, new_b TEXT,
    UNIQUE (path_a, wording_a, path_b, wording_b)
);

-- What each kind of audit has read of a file: the digests of its paragraphs, separated by spaces.
CREATE TABLE audit_coverage (
    kind TEXT NOT NULL, path TEXT NOT NULL, paragraphs TEXT NOT NULL, PRIMARY KEY (kind, path)
) WITHOUT ROWID;

-- Both were marks. Each side of a pair was a JSON list: kind, score, reason, quote, wording, fix.
INSERT OR IGNORE INTO audit_pairs
SELECT json_extract(a.value, '$[0]'), json_extract(a.value, '$[1]'), json_extract(a.value, '$[2]'), '',
    a.path, json_extract(a.value, '$[3]'), json_extract(a.value, '$[4]'),
    json_extract(a.value, '$[5][0]'), json_extract(a.value, '$[5][1]'),
    b.path, json_extract(b.value, '$[3]'), json_extract(b.value, '$[4]'),
    json_extract(b.value, '$[5][0]'), json_extract(b.value, '$[5][1]')
FROM marks a JOIN marks b USING (key) WHERE a.kind = 'audit-side-a' AND b.kind = 'audit-side-b' ORDER BY key;

INSERT INTO audit_coverage SELECT 'contradictions', path, value FROM marks WHERE kind = 'audit-read';
DELETE FROM marks WHERE kind IN ('audit-side-a', 'audit-side-b', 'audit-read');
