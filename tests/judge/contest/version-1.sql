-- A database as version 1 of the schema held it. Never edit this: add another for a new version.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    result TEXT NOT NULL
) STRICT;
INSERT INTO results VALUES(1,X'7bc84a337bce57f3f5e6a2d1a8f0b68e551f6d3600d61dc4fb677d82969b0901','{"name":"bash","verdict":"AC","cpu_ns":0,"wall_ns":0,"memory":0}');
INSERT INTO results VALUES(2,X'17acae512fe6799349bd91a70afe54345f4e0a6de08bc7427c9d6d6b43328497','{"name":"bash","verdict":"AC","cpu_ns":0,"wall_ns":0,"memory":0}');
INSERT INTO results VALUES(3,X'8e657cf5565209db747788ac85e74f5b8dcc57f98132c2f4e1657f06bf6e401d','{"name":"1","verdict":"AC","cpu_ns":2422000,"wall_ns":9284298,"memory":585728}');
INSERT INTO results VALUES(4,X'75d3784c3d840c844b0be4aaa394715c93ae75f32fc08daefce937fe5e90fe47','{"name":"2","verdict":"AC","cpu_ns":2460000,"wall_ns":20092498,"memory":585728}');
INSERT INTO results VALUES(5,X'40d5d8417110dbdb650d2909f2283555157a038b5686454f1fa53e075b985a63','{"name":"1","verdict":"AC","cpu_ns":2477000,"wall_ns":30121341,"memory":3170304}');
INSERT INTO results VALUES(6,X'd2b6ed35b1870d40db547657e9c4d11fd59c31226ebf198cc7e47c477ed27aad','{"name":"2","verdict":"WA","cpu_ns":2293000,"wall_ns":8807656,"memory":3211264,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":""}}');
INSERT INTO results VALUES(7,X'4bdd950b6672070fab8fd0a88fc95390459976b04c98708c9da2ccae05e0db11','{"name":"bash","verdict":"AC","cpu_ns":0,"wall_ns":0,"memory":0}');
INSERT INTO results VALUES(8,X'9d5b6f7e413e6b2deba0a927008342f095639f98aa18ba660bfd6860c3cbe741','{"name":"1","verdict":"AC","cpu_ns":2513000,"wall_ns":16070701,"memory":2985984}');
INSERT INTO results VALUES(9,X'c60756885400cab65170b38528bf4424757ba4eb4a11ccab78c38aa2fc8810a4','{"name":"2","verdict":"AC","cpu_ns":2454000,"wall_ns":26960284,"memory":3309568}');
CREATE TABLE submissions (
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    outcome TEXT NOT NULL,
    files TEXT NOT NULL,
    UNIQUE (contestant, problem)
) STRICT;
INSERT INTO submissions VALUES('larks','negate','JE',NULL,'{"problem":"negate","submission":"","language":null,"sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"JE","package_verdict":null,"score":0.0,"max_score":100.0,"compile_message":"","fault":"larks/negate.py and larks/negate.sh each match negate; keep only the one that counts","notices":[],"groups":[],"cases":[{"name":"1","verdict":"SKIP","cpu_ns":0,"wall_ns":0,"memory":0},{"name":"2","verdict":"SKIP","cpu_ns":0,"wall_ns":0,"memory":0}]}','[]');
INSERT INTO submissions VALUES('owls','double','AC',100.0,'{"problem":"double","submission":"owls/double.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"AC","package_verdict":null,"score":100.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":2422000,"wall_ns":9284298,"memory":585728},{"name":"2","verdict":"AC","cpu_ns":2460000,"wall_ns":20092498,"memory":585728}]}','[{"name":"double.sh","text":"read n; echo $((n * 2))\n"}]');
INSERT INTO submissions VALUES('larks','double','WA',0.0,'{"problem":"double","submission":"larks/double.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"WA","package_verdict":null,"score":0.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":2477000,"wall_ns":30121341,"memory":3170304},{"name":"2","verdict":"WA","cpu_ns":2293000,"wall_ns":8807656,"memory":3211264,"message":"expected 4, got 2 (off by 2)","evidence":{"input":"2\n","expected":"4\n","output":"2\n","stderr":""}}]}','[{"name":"double.sh","text":"echo 2\n"}]');
INSERT INTO submissions VALUES('owls','negate','AC',100.0,'{"problem":"negate","submission":"owls/negate.sh","language":"bash","sandbox":"full","cpu_limit_ns":2000000000,"memory_limit":536870912,"output_limit":67108864,"verdict":"AC","package_verdict":null,"score":100.0,"max_score":100.0,"compile_message":"","fault":null,"notices":[],"groups":[],"cases":[{"name":"1","verdict":"AC","cpu_ns":2513000,"wall_ns":16070701,"memory":2985984},{"name":"2","verdict":"AC","cpu_ns":2454000,"wall_ns":26960284,"memory":3309568}]}','[{"name":"negate.sh","text":"read n; echo $((-n))\n"}]');
CREATE TABLE reported (
    contestant TEXT NOT NULL,
    problem TEXT NOT NULL,
    score REAL,
    PRIMARY KEY (contestant, problem)
) STRICT, WITHOUT ROWID;
INSERT INTO reported VALUES('larks','double',0.0);
INSERT INTO reported VALUES('larks','negate',NULL);
INSERT INTO reported VALUES('owls','double',100.0);
INSERT INTO reported VALUES('owls','negate',100.0);
CREATE TABLE feedback (
    page TEXT NOT NULL
) STRICT;
CREATE TABLE contest (
    manifest TEXT NOT NULL
) STRICT;
INSERT INTO contest VALUES('{"problems":[{"name":"double","title":null,"max_score":100.0,"lowest_is_best":false,"time_limit_s":2.0,"memory_limit":536870912,"cases":[{"name":"1","is_sample":false},{"name":"2","is_sample":false}],"notices":[]},{"name":"negate","title":null,"max_score":100.0,"lowest_is_best":false,"time_limit_s":2.0,"memory_limit":536870912,"cases":[{"name":"1","is_sample":false},{"name":"2","is_sample":false}],"notices":[]}],"contestants":["larks","owls"],"warnings":[{"contestant":"larks","path":"larks/notes.txt","message":"matches no problem (double, negate) and is not judged"}],"sandbox":"full","share":{"shard":{"number":1,"count":1},"problems":["55a1c183d793b153593b4100bb4a240356db87eb0a41107d037b226d12b86af1","9afb5c8a2c962890f9e679d84c4712390c7e99303a6fbc443edb9fddcc0c1e32"],"submissions":"56296f4e799c04069cf9f12938bd1a8bf26fc4f528b5006520c8007ff7098bb6","fail_fast":false}}');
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
COMMIT;
PRAGMA application_id = 1685024097;
PRAGMA user_version = 1;
