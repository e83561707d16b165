-- Every submission that has been seen. A row is never changed or removed.
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    -- From the contest's start. NULL where submissions have no times.
    time_ms INTEGER,
    -- How many of the contestant's submissions to the problem came before it in the same millisecond.
    tie INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX log_by_contestant ON log (contestant, problem, time_ms, tie);

-- Every result of every submission. A row is never changed or removed, and a submission's last counts.
CREATE TABLE judgements (
    id INTEGER PRIMARY KEY,
    submission INTEGER NOT NULL REFERENCES log,
    -- NULL, like all that follows, if a run no longer found the submission.
    verdict TEXT,
    -- NULL while it is incomplete.
    score REAL,
    details TEXT,
    outcome TEXT,
    files TEXT
) STRICT;
CREATE INDEX judgements_by_submission ON judgements (submission);

-- The submissions that count, each with its last result.
CREATE VIEW submissions AS
SELECT contestant, problem, verdict, score, outcome, files, log.id AS id, time_ms, tie, details
FROM log JOIN judgements ON judgements.id = (SELECT max(id) FROM judgements WHERE submission = log.id)
WHERE verdict IS NOT NULL;

CREATE VIEW cases AS
SELECT
    contestant,
    problem,
    json_extract(value, '$.name') AS name,
    json_extract(value, '$.verdict') AS verdict,
    json_extract(value, '$.cpu_ns') / 1e9 AS cpu_s,
    json_extract(value, '$.wall_ns') / 1e9 AS wall_s,
    json_extract(value, '$.memory') / 1024 AS memory_kib,
    ifnull(json_extract(value, '$.message'), '') AS message,
    submissions.id AS submission,
    time_ms
FROM submissions, json_each(outcome, '$.cases');
