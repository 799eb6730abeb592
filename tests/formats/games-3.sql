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
INSERT INTO "entries" VALUES(1,1,'{"label": "giving the first card to Ann", "from": 0, "lines": [{"place": "B-p--", "cell": [0, 0], "rotation": 0, "from": 180.0, "at": 2.0, "by": "Ann"}], "renames": {"Ann": "Ann", "Bo": "Bo", "Cy": "Cy", "Di": "Di"}}');
INSERT INTO "entries" VALUES(1,2,'{"label": "Bo played a pink shaft", "from": 1, "lines": [{"place": "S-p-p", "cell": [1, 0], "rotation": 0, "from": 270.0, "at": 4.0}]}');
INSERT INTO "entries" VALUES(1,3,'{"label": "Cy played a pink shaft", "from": 2, "lines": [{"place": "S-p-p", "cell": [2, 0], "rotation": 0, "from": 0.0, "at": 6.0}]}');
INSERT INTO "entries" VALUES(1,4,'{"label": "Di played a pink shaft", "from": 3, "lines": [{"place": "S-p-p", "cell": [3, 0], "rotation": 0, "from": 90.0, "at": 8.0}]}');
INSERT INTO "entries" VALUES(1,5,'{"label": "Ann could not play and picked up 1", "from": 4, "lines": [{"cannot_play": true, "inferred": true, "at": 10.0}]}');
INSERT INTO "entries" VALUES(1,6,'{"foul": {"place": "S-g-g", "cell": [4, 0], "rotation": 0, "foul": ["colour-mismatch", "not-connected"], "by": "Bo", "at": 11.999}}');
INSERT INTO "entries" VALUES(1,7,'{"label": "Bo''s penalty card", "from": 5, "lines": [{"penalty": "Bo", "at": 11.999}]}');
INSERT INTO "entries" VALUES(1,8,'{"label": "naming Bea", "from": 0, "lines": [{"players": ["Ann", "Bea", "Cy", "Di"]}, {"place": "B-p--", "cell": [0, 0], "rotation": 0, "from": 180.0, "at": 2.0, "by": "Ann"}, {"place": "S-p-p", "cell": [1, 0], "rotation": 0, "from": 270.0, "at": 4.0}, {"place": "S-p-p", "cell": [2, 0], "rotation": 0, "from": 0.0, "at": 6.0}, {"place": "S-p-p", "cell": [3, 0], "rotation": 0, "from": 90.0, "at": 8.0}, {"cannot_play": true, "inferred": true, "at": 10.0}, {"penalty": "Bea", "at": 11.999}], "renames": {"Bo": "Bea"}}');
INSERT INTO "entries" VALUES(1,9,'{"label": "Ed joining", "from": 7, "lines": [{"join": "Ed", "after": "Di", "at": 16.0}]}');
INSERT INTO "entries" VALUES(1,10,'{"label": "Cy leaving", "from": 8, "lines": [{"leave": "Cy", "at": 16.002}]}');
INSERT INTO "entries" VALUES(1,11,'{"label": "Stalemate was called", "from": 9, "lines": [{"stalemate": true, "at": 16.004}]}');
INSERT INTO "entries" VALUES(1,12,'{"label": "the counts", "from": 10, "lines": [{"hands": {"Ann": 6, "Bea": 6, "Di": 4, "Ed": 6}, "at": 16.006}, {"confirmed": true, "at": 16.008}]}');
CREATE TABLE equipment (digest TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "equipment" VALUES('24f939dbb28c930f14c4ca55b0e14b3112d2b27ad93354e427714d8572b52bbf','{"key": "test-7732ca", "name": "Test", "deck": "39c849ad2c990cf3", "cards": {"B-p--": {"kind": "balls", "edges": ["blank", "pink", "blank", "blank"], "action": null, "name": null, "copies": 15}, "B-p-- all-draw": {"kind": "balls", "edges": ["blank", "pink", "blank", "blank"], "action": "all-draw", "name": null, "copies": 1}, "S-p-p": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": null, "name": null, "copies": 30}, "S-g-g": {"kind": "shaft", "edges": ["blank", "green", "blank", "green"], "action": null, "name": null, "copies": 8}, "S-ppp": {"kind": "shaft", "edges": ["blank", "pink", "pink", "pink"], "action": null, "name": null, "copies": 4}, "S-p-p skip": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": "skip", "name": null, "copies": 2}, "S-p-p reverse": {"kind": "shaft", "edges": ["blank", "pink", "blank", "pink"], "action": "reverse", "name": null, "copies": 2}, "H---p": {"kind": "head", "edges": ["blank", "blank", "blank", "pink"], "action": null, "name": null, "copies": 11}, "A----": {"kind": "asshole", "edges": ["blank", "blank", "blank", "blank"], "action": null, "name": null, "copies": 1}}, "camera": true, "first seat": 1, "count-players": false, "asks seats": true}');
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        header TEXT NOT NULL,
        equipment TEXT NOT NULL,
        started TEXT NOT NULL,
        moves INTEGER NOT NULL DEFAULT 0,
        winners TEXT
    );
INSERT INTO "games" VALUES(1,'nobs','{"format": 1, "game": "nobs", "players": ["Ann", "Bo", "Cy", "Di"], "options": {"penalty-card": true}}','24f939dbb28c930f14c4ca55b0e14b3112d2b27ad93354e427714d8572b52bbf','2027-01-02T15:16:32+00:00',12,'["Di"]');
CREATE TABLE notes (name TEXT PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO "notes" VALUES('tools','{"timer": {"seconds": 60, "left": null}, "die": [[], "random"], "sheet": []}');
INSERT INTO "notes" VALUES('tools out','false');
INSERT INTO "notes" VALUES('seats','{}');
INSERT INTO "notes" VALUES('table order','["Ann", "Bo", "Cy", "Di"]');
INSERT INTO "notes" VALUES('recent names','["Ann", "Bo", "Cy", "Di"]');
INSERT INTO "notes" VALUES('current','1');
INSERT INTO "notes" VALUES('tonight','{"1": {"adult": true, "rows": [{"name": "Ann", "games": 1, "wins": 0, "fouls": 0, "longest_nob": 0, "chodes": 0}, {"name": "Bea", "games": 1, "wins": 0, "fouls": 1, "longest_nob": 0, "chodes": 0}, {"name": "Di", "games": 1, "wins": 1, "fouls": 0, "longest_nob": 0, "chodes": 0}, {"name": "Ed", "games": 1, "wins": 0, "fouls": 0, "longest_nob": 0, "chodes": 0}]}}');
INSERT INTO "notes" VALUES('last move','[1798902993.0919328, 16.000004999999998]');
INSERT INTO "notes" VALUES('jokes told','["Time to pull out, {name}.", "{name} really pulled it off."]');
INSERT INTO "notes" VALUES('game','{"timer": {"seconds": 60, "left": null}, "die": [[], "random"], "paused": false, "put off": {}, "vouched": [], "to lift": [], "dismissed": [], "turns": {"visits": [[10.0, 180.0, 0.8]], "watching": [0.002, 16.01], "emptied at": null, "set aside": [], "earlier": {}, "reported": [[0, 1]]}}');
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
INSERT INTO "results" VALUES(1,1,'nobs','Bea',0,6,1,0);
INSERT INTO "results" VALUES(1,2,'nobs','Di',1,4,0,0);
INSERT INTO "results" VALUES(1,3,'nobs','Ed',0,6,0,0);
CREATE INDEX standings ON results (player, game, won, fouls, longest_nob);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 3;
