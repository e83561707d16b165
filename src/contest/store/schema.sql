-- Version 1 of results.sqlite. A change that an older judge would misread needs a new version.

-- The result of every case that has been run, as JSON, under a hash of all that decides it.
-- A result that replaces another gets a higher id.
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    result TEXT NOT NULL
) STRICT;

-- The submissions of the latest run. The score is NULL while it is incomplete.
CREATE TABLE submissions (
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    outcome TEXT NOT NULL,
    files TEXT NOT NULL,
    UNIQUE (contestant, problem)
) STRICT;

-- The scores as they were last reported, from which the next run tells what changed.
CREATE TABLE reported (
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (contestant, problem)
) STRICT, WITHOUT ROWID;

-- The files in feedback/ that the judge wrote, and so may remove.
CREATE TABLE feedback (
    page TEXT NOT NULL
) STRICT;

-- One row of JSON that describes the latest run, or none if that has not finished.
CREATE TABLE contest (
    manifest TEXT NOT NULL
) STRICT;

CREATE VIEW cases AS
SELECT
    contestant,
    problem,
    json_extract(value, '$.name') AS name,
    json_extract(value, '$.verdict') AS verdict,
    json_extract(value, '$.cpu_ns') / 1e9 AS cpu_s,
    json_extract(value, '$.wall_ns') / 1e9 AS wall_s,
    json_extract(value, '$.memory') / 1024 AS memory_kib,
    ifnull(json_extract(value, '$.message'), '') AS message
FROM submissions, json_each(outcome, '$.cases');
