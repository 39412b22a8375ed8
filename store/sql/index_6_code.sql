-- The words of each committed file of code, by its blob, in lower case and between spaces.
CREATE TABLE code_words (blob TEXT PRIMARY KEY, words TEXT NOT NULL);

-- The versions and package managers that each folder of memory states, right or wrong, as JSON.
CREATE TABLE stated (home TEXT PRIMARY KEY, statements TEXT NOT NULL);
