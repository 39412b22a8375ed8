-- Changes that agents propose. `key` is a digest of the change. `about` is JSON: the memories concerned,
-- each as its file, seen from the folder of `path`, and its key.
CREATE TABLE proposals (
    path TEXT NOT NULL, key TEXT NOT NULL, action TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL,
    reason TEXT NOT NULL, evidence TEXT NOT NULL, about TEXT NOT NULL, within TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (path, key)
) WITHOUT ROWID;

INSERT INTO proposals (path, key, action, old, new, reason, evidence, about)
SELECT path, key, json_extract(value, '$.action'), json_extract(value, '$.old'), json_extract(value, '$.new'),
       json_extract(value, '$.reason'), json_extract(value, '$.evidence'), json_extract(value, '$.about')
FROM marks WHERE kind = 'proposal';
DELETE FROM marks WHERE kind = 'proposal';

-- A rejection becomes a dismissal.
UPDATE marks SET kind = 'finding', key = 'proposal:' || key, value = '["dismiss", "", null, null]'
WHERE kind = 'rejected-proposal';

-- The journal's marks are [path, kind, key, before, after], and undo must find them under the new names.
UPDATE operations SET effects = json_set(effects, '$.marks', json((
    SELECT json_group_array(CASE json_extract(value, '$[1]')
        WHEN 'proposal' THEN json_set(value, '$[1]', 'table:proposals')
        WHEN 'rejected-proposal' THEN json_set(
            value, '$[1]', 'finding', '$[2]', 'proposal:' || json_extract(value, '$[2]'),
            '$[3]', CASE WHEN json_extract(value, '$[3]') NOT NULL THEN '["dismiss", "", null, null]' END,
            '$[4]', CASE WHEN json_extract(value, '$[4]') NOT NULL THEN '["dismiss", "", null, null]' END)
        ELSE json(value) END)
    FROM json_each(effects, '$.marks')
)))
WHERE instr(effects, 'proposal"') AND json_array_length(effects, '$.marks');
