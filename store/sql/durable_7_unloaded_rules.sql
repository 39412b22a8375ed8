-- Whether the agent did not load the rule, when the sighting was found.
ALTER TABLE sightings ADD COLUMN unloaded INTEGER NOT NULL DEFAULT 0;
