-- Version 2 of results.sqlite, with log.sql. A change that an older judge would misread needs a new version.

-- The result of every case that has been run, as JSON, under a hash of all that decides it.
-- A result that replaces another gets a higher id.
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    result TEXT NOT NULL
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
