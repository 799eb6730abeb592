BEGIN TRANSACTION;
CREATE TABLE drawings (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        pictures TEXT NOT NULL,
        PRIMARY KEY (game_id, number)
    );
CREATE TABLE entries (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (game_id, number)
    ) WITHOUT ROWID;
INSERT INTO "entries" VALUES(1,0,'{"label": "Ann played pink balls", "from": 0, "lines": [{"place": "B-p--", "cell": [0, 0], "rotation": 0, "from": 180.0, "at": 2.0}]}');
INSERT INTO "entries" VALUES(1,1,'{"label": "Bo played a pink shaft", "from": 1, "lines": [{"place": "S-p-p", "cell": [1, 0], "rotation": 0, "from": 270.0, "at": 4.0}]}');
INSERT INTO "entries" VALUES(1,2,'{"label": "Cy played a pink shaft", "from": 2, "lines": [{"place": "S-p-p", "cell": [2, 0], "rotation": 0, "from": 0.0, "at": 6.0}]}');
INSERT INTO "entries" VALUES(1,3,'{"label": "Di played a pink shaft", "from": 3, "lines": [{"place": "S-p-p", "cell": [3, 0], "rotation": 0, "from": 90.0, "at": 8.0}]}');
INSERT INTO "entries" VALUES(1,4,'{"label": "Ann could not play and picked up 1", "from": 4, "lines": [{"cannot_play": true, "inferred": true, "at": 10.0}]}');
INSERT INTO "entries" VALUES(1,5,'{"undo": true}');
INSERT INTO "entries" VALUES(1,6,'{"redo": true}');
INSERT INTO "entries" VALUES(1,7,'{"label": "Bo played a pink shaft", "from": 5, "lines": [{"place": "S-p-p", "cell": [4, 0], "rotation": 0, "from": 270.0, "at": 12.0}]}');
INSERT INTO "entries" VALUES(1,8,'{"label": "Cy could not play and picked up 1", "from": 6, "lines": [{"cannot_play": true, "inferred": true, "at": 14.0}]}');
INSERT INTO "entries" VALUES(1,9,'{"label": "Di''s hand was set to 1 card", "from": 7, "lines": [{"hand": 1, "of": "Di", "at": 14.002}]}');
INSERT INTO "entries" VALUES(1,10,'{"label": "Di played a pink head", "from": 8, "lines": [{"place": "H---p", "cell": [5, 0], "rotation": 0, "from": 90.0, "at": 16.0}]}');
INSERT INTO "entries" VALUES(1,11,'{"label": "The result was confirmed", "from": 9, "lines": [{"confirmed": true, "at": 16.002}]}');
CREATE TABLE equipment (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "equipment" VALUES('e289b014338ba75c1facbd5227e8b3baae68cd962d462ee1e554be15c7ba5750','{"key": "test-d93a3d", "name": "Test", "deck": "39c849ad2c990cf3", "cards": {"B-p--": {"kind": "balls", "edges": ["blank", "pink", "blank", "blank"], "action": null, "name": null, "copies": 15}, "B-p-- all-draw": {"kind": "balls", "edges": ["blank", "pink", "blank", "blank"], "action": "all-draw", "name": null, "copies": 1}, "S-p-p": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": null, "name": null, "copies": 30}, "S-g-g": {"kind": "shaft", "edges": ["blank", "green", "blank", "green"], "action": null, "name": null, "copies": 8}, "S-ppp": {"kind": "shaft", "edges": ["blank", "pink", "pink", "pink"], "action": null, "name": null, "copies": 4}, "S-p-p skip": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": "skip", "name": null, "copies": 2}, "S-p-p reverse": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": "reverse", "name": null, "copies": 2}, "H---p": {"kind": "head", "edges": ["blank", "blank", "blank", "pink"], "action": null, "name": null, "copies": 11}, "A----": {"kind": "asshole", "edges": ["blank", "blank", "blank", "blank"], "action": null, "name": null, "copies": 1}}, "camera": true, "first seat": 1}');
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        header TEXT NOT NULL,
        equipment TEXT NOT NULL,
        started TEXT NOT NULL,
        moves INTEGER NOT NULL DEFAULT 0,
        winners TEXT
    );
INSERT INTO "games" VALUES(1,'nobs','{"format": 1, "game": "nobs", "players": ["Ann", "Bo", "Cy", "Di"], "options": {}}','e289b014338ba75c1facbd5227e8b3baae68cd962d462ee1e554be15c7ba5750','2027-01-02T13:02:12+00:00',10,'["Di"]');
CREATE TABLE notes (name TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "notes" VALUES('tools','{"timer": {"seconds": 60, "left": null}, "sheet": []}');
INSERT INTO "notes" VALUES('tools out','false');
INSERT INTO "notes" VALUES('seats','{}');
INSERT INTO "notes" VALUES('recent names','["Ann", "Bo", "Cy", "Di"]');
INSERT INTO "notes" VALUES('current','1');
INSERT INTO "notes" VALUES('seat angles','{"Ann": 180, "Bo": 270, "Cy": 0, "Di": 90}');
INSERT INTO "notes" VALUES('game','{"timer": {"seconds": 60, "left": null}, "paused": false, "put off": {}, "vouched": [], "to lift": [], "dismissed": [], "turns": {"visits": [[10.0, 180.0, 0.8], [14.0, 0.0, 0.8]], "seats said": [], "watching": [0.002, 16.004], "emptied at": null, "fixed until": 10.004, "earlier seats": [null, null, null, null]}}');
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
INSERT INTO "results" VALUES(1,0,'nobs','Ann',0,6,0,0);
INSERT INTO "results" VALUES(1,1,'nobs','Bo',0,4,0,0);
INSERT INTO "results" VALUES(1,2,'nobs','Cy',0,6,0,0);
INSERT INTO "results" VALUES(1,3,'nobs','Di',1,0,0,6);
CREATE INDEX standings ON results (player, game, won, fouls, longest_nob);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 2;
