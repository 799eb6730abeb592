BEGIN TRANSACTION;
CREATE TABLE entries (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
INSERT INTO "entries" VALUES(1,0,'{"label": "Ann''s roll", "from": 0, "lines": [{"roll": 6, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,1,'{"label": "the end of Ann''s round", "from": 1, "lines": [{"guessed_by": "Bo"}]}');
INSERT INTO "entries" VALUES(1,2,'{"label": "Bo''s roll", "from": 2, "lines": [{"roll": 6, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,3,'{"label": "the end of Bo''s round", "from": 3, "lines": [{"guessed_by": "Ann"}]}');
INSERT INTO "entries" VALUES(1,4,'{"label": "Zo\u00eb''s roll", "from": 4, "lines": [{"roll": 3, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,5,'{"label": "the end of Zo\u00eb''s round", "from": 5, "lines": [{"guessed_by": "Ann"}]}');
INSERT INTO "entries" VALUES(1,6,'{"label": "Ann''s roll", "from": 6, "lines": [{"roll": 1, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,7,'{"label": "the end of Ann''s round", "from": 7, "lines": [{"guessed_by": "Bo"}]}');
INSERT INTO "entries" VALUES(1,8,'{"label": "Bo''s roll", "from": 8, "lines": [{"roll": 2, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,9,'{"label": "the end of Bo''s round", "from": 9, "lines": [{"guessed_by": "Ann"}]}');
INSERT INTO "entries" VALUES(1,10,'{"label": "Zo\u00eb''s roll", "from": 10, "lines": [{"roll": 2, "by": "random"}]}');
INSERT INTO "entries" VALUES(1,11,'{"label": "the end of Zo\u00eb''s round", "from": 11, "lines": [{"guessed_by": "Ann"}]}');
INSERT INTO "entries" VALUES(2,0,'{"label": "Ann played pink balls", "from": 0, "lines": [{"place": "balls", "cell": [0, 0], "rotation": 0, "tapped": true}]}');
INSERT INTO "entries" VALUES(2,1,'{"label": "Bo could not play and picked up 1", "from": 1, "lines": [{"cannot_play": true}]}');
INSERT INTO "entries" VALUES(2,2,'{"label": "Ann played a pink-cyan shaft", "from": 2, "lines": [{"place": "shaft", "cell": [0, -1], "rotation": 180, "tapped": true}]}');
INSERT INTO "entries" VALUES(2,3,'{"label": "Bo could not play and picked up 1", "from": 3, "lines": [{"cannot_play": true}]}');
INSERT INTO "entries" VALUES(2,4,'{"undo": true}');
CREATE TABLE equipment (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "equipment" VALUES('b230a27b5e89f44e587b59f4ea78449ce27f2eb326ceafaa2e8c54a5c6458542','{"cards": [["camping-a1e056-hard-2", "hard", ["Rope", "Flask", "Stile", "Owl", "Log", "Peg"]], ["camping-a1e056-hard-1", "hard", ["Tent", "Boot", "Torch", "Canoe", "Map", "Kettle"]]]}');
INSERT INTO "equipment" VALUES('002c60d6664b130733c42f3a9abfbe51311bbcbf1801de9ebf0e398b0739f8ff','{"key": "attic-box-d562d4", "deck": "fdb8f412b651580f", "cards": {"balls": {"kind": "balls", "edges": ["pink", "blank", "blank", "blank"], "action": null, "name": null, "copies": 6}, "shaft": {"kind": "shaft", "edges": ["pink", "blank", "cyan", "blank"], "action": null, "name": null, "copies": 12}}, "camera": false}');
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        header TEXT NOT NULL,
        equipment TEXT NOT NULL,
        started TEXT NOT NULL,
        moves INTEGER NOT NULL DEFAULT 0,
        winners TEXT
    );
INSERT INTO "games" VALUES(1,'nobjects','{"format": 1, "game": "nobjects", "players": ["Ann", "Bo", "Zo\u00eb"], "options": {}}','b230a27b5e89f44e587b59f4ea78449ce27f2eb326ceafaa2e8c54a5c6458542','2026-12-25T08:49:55+00:00',6,'["Ann"]');
INSERT INTO "games" VALUES(2,'nobs','{"format": 1, "game": "nobs", "players": ["Ann", "Bo"], "options": {}}','002c60d6664b130733c42f3a9abfbe51311bbcbf1801de9ebf0e398b0739f8ff','2026-12-25T08:49:55+00:00',3,NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "notes" VALUES('tools','{"timer": {"seconds": 60, "left": null}, "sheet": []}');
INSERT INTO "notes" VALUES('seats','{}');
INSERT INTO "notes" VALUES('recent names','["Ann", "Bo", "Zo\u00eb"]');
INSERT INTO "notes" VALUES('recent concept cards','["camping-a1e056-hard-2", "camping-a1e056-hard-1"]');
INSERT INTO "notes" VALUES('game','{"timer": {"seconds": 60, "left": null}, "paused": false, "put off": {}}');
INSERT INTO "notes" VALUES('current','2');
CREATE TABLE results (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        game TEXT NOT NULL,
        player TEXT NOT NULL,
        won INTEGER NOT NULL,
        score INTEGER NOT NULL,
        fouls INTEGER NOT NULL,
        longest_nob INTEGER NOT NULL,
        PRIMARY KEY (game_id, seat)
    ) WITHOUT ROWID;
INSERT INTO "results" VALUES(1,0,'nobjects','Ann',1,6,0,0);
INSERT INTO "results" VALUES(1,1,'nobjects','Bo',0,4,0,0);
INSERT INTO "results" VALUES(1,2,'nobjects','Zoë',0,2,0,0);
INSERT INTO "results" VALUES(2,0,'nobs','Ann',0,4,0,0);
INSERT INTO "results" VALUES(2,1,'nobs','Bo',0,7,0,0);
CREATE INDEX standings ON results (player, game, won, fouls, longest_nob);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',2);
COMMIT;
PRAGMA user_version = 1;
