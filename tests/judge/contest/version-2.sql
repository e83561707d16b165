-- A database as version 2 of the schema held it. Never edit this: add another for a new version.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE contest (
    manifest TEXT NOT NULL
) STRICT;
INSERT INTO "contest" VALUES('{"problems":[{"name":"double","title":null,"max_score":100.0,"lowest_is_best":false,"decimals":null,"time_limit_s":2.0,"memory_limit":536870912,"cases":[{"name":"1","is_sample":false},{"name":"2","is_sample":false}],"notices":[]}],"contestants":["larks","owls"],"origins":{},"identical":[{"problem":"double","contestants":["larks","owls"]}],"warnings":[],"late_warnings":[],"sandbox":"full","share":{"shard":{"number":1,"count":1},"problems":["5463f97991cbaf28486912b7b854debd6f6ed1ebd105db8bde2ed15ef50a7514"],"submissions":"20c89b57325df982f294b4e63edd29faa60a5c69771b91839c83608acf234e67","fail_fast":false,"rules_version":6},"timed":{"rules":{"title":null,"start":"2027-03-01T10:00:00+01:00","duration":18000000,"freeze":3600000,"scoring":"icpc","penalty":20},"languages":[{"key":"bash","name":"Bash","extensions":["sh","bash"]},{"key":"c","name":"C","extensions":["c"]},{"key":"cpp","name":"C++","extensions":["cpp","cc","cxx","c++","C"]},{"key":"cpp11","name":"C++11","extensions":["cpp","cc","cxx","c++","C"]},{"key":"cpp14","name":"C++14","extensions":["cpp","cc","cxx","c++","C"]},{"key":"cpp17","name":"C++17","extensions":["cpp","cc","cxx","c++","C"]},{"key":"cpp20","name":"C++20","extensions":["cpp","cc","cxx","c++","C"]},{"key":"cpp23","name":"C++23","extensions":["cpp","cc","cxx","c++","C"]},{"key":"csharp","name":"C#","extensions":["cs"]},{"key":"delphi","name":"Delphi","extensions":["pas","pp","dpr"]},{"key":"go","name":"Go","extensions":["go"]},{"key":"haskell","name":"Haskell","extensions":["hs"]},{"key":"java","name":"Java","extensions":["java"]},{"key":"javascript","name":"JavaScript","extensions":["js","mjs","cjs"]},{"key":"kotlin","name":"Kotlin","extensions":["kt"]},{"key":"ocaml","name":"OCaml","extensions":["ml"]},{"key":"pascal","name":"Pascal","extensions":["pas","pp","dpr"]},{"key":"php","name":"PHP","extensions":["php"]},{"key":"pypy2","name":"PyPy 2","extensions":["py2","py"]},{"key":"pypy3","name":"PyPy 3","extensions":["py","py3"]},{"key":"python2","name":"Python 2","extensions":["py2","py"]},{"key":"python3","name":"Python 3","extensions":["py","py3"]},{"key":"ruby","name":"Ruby","extensions":["rb"]},{"key":"rust","name":"Rust","extensions":["rs"]},{"key":"scala","name":"Scala","extensions":["scala"]}]}}');
CREATE TABLE feedback (
    page TEXT NOT NULL
) STRICT;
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
INSERT INTO "judgements" VALUES(1,1,'WA',0.0,'{"subtasks":[],"language":"bash","cpu_ms":3}','{"problem":"double","submission":"two.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"WA","package_verdict":null,"score":0.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":3886000,"wall_ns":31112053,"memory":3346432},{"name":"2","verdict":"WA","cpu_ns":3472000,"wall_ns":21230766,"memory":3256320,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":"","expected_mark":{"start":0,"end":1},"output_mark":{"start":0,"end":1}}}]}','[{"name":"two.sh","text":"echo 2\n"}]');
INSERT INTO "judgements" VALUES(2,2,'WA',0.0,'{"subtasks":[],"language":"bash","cpu_ms":3}','{"problem":"double","submission":"two.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"WA","package_verdict":null,"score":0.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":3886000,"wall_ns":31112053,"memory":3346432},{"name":"2","verdict":"WA","cpu_ns":3472000,"wall_ns":21230766,"memory":3256320,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":"","expected_mark":{"start":0,"end":1},"output_mark":{"start":0,"end":1}}}]}','[{"name":"two.sh","text":"echo 2\n"}]');
INSERT INTO "judgements" VALUES(3,3,'WA',0.0,'{"subtasks":[],"language":"bash","cpu_ms":3}','{"problem":"double","submission":"two.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"WA","package_verdict":null,"score":0.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":3886000,"wall_ns":31112053,"memory":3346432},{"name":"2","verdict":"WA","cpu_ns":3472000,"wall_ns":21230766,"memory":3256320,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":"","expected_mark":{"start":0,"end":1},"output_mark":{"start":0,"end":1}}}]}','[{"name":"two.sh","text":"echo 2\n"}]');
INSERT INTO "judgements" VALUES(4,4,'AC',100.0,'{"subtasks":[],"language":"bash","cpu_ms":4}','{"problem":"double","submission":"double.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"AC","package_verdict":null,"score":100.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":3294000,"wall_ns":49351136,"memory":3362816},{"name":"2","verdict":"AC","cpu_ns":4128000,"wall_ns":42629972,"memory":3182592}]}','[{"name":"double.sh","text":"read n; echo $((n * 2))\n"}]');
INSERT INTO "judgements" VALUES(5,3,'AC',100.0,'{"subtasks":[],"language":"bash","cpu_ms":4}','{"problem":"double","submission":"double.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"AC","package_verdict":null,"score":100.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":3294000,"wall_ns":49351136,"memory":3362816},{"name":"2","verdict":"AC","cpu_ns":4128000,"wall_ns":42629972,"memory":3182592}]}','[{"name":"double.sh","text":"read n; echo $((n * 2))\n"}]');
INSERT INTO "judgements" VALUES(6,2,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    -- From the contest's start. NULL where submissions have no times.
    time_ms INTEGER,
    -- How many of the contestant's submissions to the problem came before it in the same millisecond.
    tie INTEGER NOT NULL
) STRICT;
INSERT INTO "log" VALUES(1,'owls','double',600000,0);
INSERT INTO "log" VALUES(2,'larks','double',300000,0);
INSERT INTO "log" VALUES(3,'larks','double',15000000,0);
INSERT INTO "log" VALUES(4,'owls','double',1800000,0);
CREATE TABLE reported (
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (contestant, problem)
) STRICT, WITHOUT ROWID;
INSERT INTO "reported" VALUES('larks','double',100.0);
INSERT INTO "reported" VALUES('owls','double',100.0);
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    result TEXT NOT NULL
) STRICT;
INSERT INTO "results" VALUES(1,X'6B1A668D6D66F91C1DB3DEE25B374575FB206EF40392E3B9058878B0D13EBAE3','{"name":"bash","verdict":"AC","cpu_ns":0,"wall_ns":0,"memory":0}');
INSERT INTO "results" VALUES(2,X'F1E745835520C1CD1C8D17A65F72DB9A7A3FA434437CF186CFA797E7D7C9BCCA','{"name":"bash","verdict":"AC","cpu_ns":0,"wall_ns":0,"memory":0}');
INSERT INTO "results" VALUES(3,X'E89DF9938381CA07C08E6D7A60C07E3A9CE45882C48619346F3694A6CFE87EA4','{"name":"1","verdict":"AC","cpu_ns":3886000,"wall_ns":31112053,"memory":3346432}');
INSERT INTO "results" VALUES(4,X'74F1A3F033CE9846EAE619C144553BE7AC20D4977D5381E9C80609E563ECCC57','{"name":"1","verdict":"AC","cpu_ns":3294000,"wall_ns":49351136,"memory":3362816}');
INSERT INTO "results" VALUES(5,X'5CC4964FAA31B5CF82ED2B8F122099CA4008E13841F37D2BCAE2711D7C732FDC','{"name":"2","verdict":"AC","cpu_ns":4128000,"wall_ns":42629972,"memory":3182592}');
INSERT INTO "results" VALUES(6,X'65E5875D3586A25A032B825A643DA3D1CD8A3322DDBF4E0CF3E203FB7AC065F0','{"name":"2","verdict":"WA","cpu_ns":3472000,"wall_ns":21230766,"memory":3256320,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":"","expected_mark":{"start":0,"end":1},"output_mark":{"start":0,"end":1}}}');
CREATE UNIQUE INDEX log_by_contestant ON log (contestant, problem, time_ms, tie);
CREATE INDEX judgements_by_submission ON judgements (submission);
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
COMMIT;
PRAGMA application_id = 1685024097;
PRAGMA user_version = 2;
