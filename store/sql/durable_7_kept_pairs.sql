-- "Keep both" becomes the dismissal of a `conflict` finding.
UPDATE OR REPLACE marks
SET kind = 'finding', key = 'conflict:' || replace(key, ' ', '-'), value = '["dismiss", "", null, null]'
WHERE kind = 'conflict-dismissed';

-- The journal's marks are [path, kind, key, before, after], and undo must find them under the new names.
UPDATE operations SET effects = json_set(effects, '$.marks', json((
    SELECT json_group_array(CASE json_extract(value, '$[1]')
        WHEN 'conflict-dismissed' THEN json_set(
            value, '$[1]', 'finding', '$[2]', 'conflict:' || replace(json_extract(value, '$[2]'), ' ', '-'),
            '$[3]', CASE WHEN json_extract(value, '$[3]') NOT NULL THEN '["dismiss", "", null, null]' END,
            '$[4]', CASE WHEN json_extract(value, '$[4]') NOT NULL THEN '["dismiss", "", null, null]' END)
        ELSE json(value) END)
    FROM json_each(effects, '$.marks')
)))
WHERE instr(effects, '"conflict-dismissed"') AND json_array_length(effects, '$.marks');
