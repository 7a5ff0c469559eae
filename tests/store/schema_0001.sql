-- A database as the first schema wrote it. Never change this file.
BEGIN TRANSACTION;
CREATE TABLE accounts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	login TEXT NOT NULL,
	"key" TEXT NOT NULL,
	skeleton TEXT NOT NULL,
	key_skeleton TEXT NOT NULL,
	password_hash TEXT,
	gold BIGINT NOT NULL,
	points BIGINT NOT NULL,
	wins INTEGER NOT NULL,
	games INTEGER NOT NULL,
	created_at DOUBLE NOT NULL,
	CONSTRAINT uq_accounts_key UNIQUE ("key"),
	CONSTRAINT uq_accounts_skeleton UNIQUE (skeleton),
	CONSTRAINT uq_accounts_key_skeleton UNIQUE (key_skeleton)
);
INSERT INTO "accounts" VALUES(1,'Ann','ann','ann','ann','$argon2id$v=19$m=19456,t=2,p=1$vcjFmtpUJaaleyUZsJieRQ$43T8yFCeTSTiL9plJrpPp+W7l8c245SJJGy5bP96tCU',430,1009,2,3,1790000611.0);
INSERT INTO "accounts" VALUES(2,'Zoë','zoë','zoë','zoë','$argon2id$v=19$m=19456,t=2,p=1$3ntjwy2VliO9QH3OLovgfw$4la/NPUWVVxqNB7e3iIkmseVpfSyixmRNO0WEGp7Avw',215,1001,1,2,1790001222.0);
INSERT INTO "accounts" VALUES(3,'wanderer','wanderer','wanderer','wanderer',NULL,20,998,0,1,1790001833.0);
INSERT INTO "accounts" VALUES(4,'spammer','spammer','sparnrner','sparnrner','$argon2id$v=19$m=19456,t=2,p=1$iVLo+siy4UBwYUTVLGHxVA$5VdI06m/oBVGiG7qdn+RiO37CkCs0g/tEtncqju/Vyg',0,1000,0,0,1790002444.0);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE bans (
	id INTEGER NOT NULL,
	account_id INTEGER NOT NULL,
	reason TEXT NOT NULL,
	created_at DOUBLE NOT NULL,
	expires_at DOUBLE,
	CONSTRAINT pk_bans PRIMARY KEY (id),
	CONSTRAINT fk_bans_account_id FOREIGN KEY(account_id) REFERENCES accounts (id) ON DELETE CASCADE
);
INSERT INTO "bans" VALUES(1,4,'advertising',1790009000.0,NULL);
INSERT INTO "bans" VALUES(2,2,'cool off',1790009000.0,1790012600.0);
CREATE TABLE match_players (
	match_id TEXT NOT NULL,
	account_id INTEGER NOT NULL,
	team TEXT NOT NULL,
	won BOOLEAN NOT NULL,
	damage INTEGER NOT NULL,
	gold INTEGER NOT NULL,
	points INTEGER NOT NULL,
	CONSTRAINT pk_match_players PRIMARY KEY (match_id, account_id),
	CONSTRAINT fk_match_players_match_id FOREIGN KEY(match_id) REFERENCES matches (id) ON DELETE CASCADE,
	CONSTRAINT fk_match_players_account_id FOREIGN KEY(account_id) REFERENCES accounts (id) ON DELETE CASCADE
);
INSERT INTO "match_players" VALUES('c41f09e27ab35d6108f2b7aa',1,'A',1,1000,200,5);
INSERT INTO "match_players" VALUES('c41f09e27ab35d6108f2b7aa',2,'B',0,620,25,-2);
INSERT INTO "match_players" VALUES('07be52d9c1a84f3e66d0915c',1,'A',0,540,30,-1);
INSERT INTO "match_players" VALUES('07be52d9c1a84f3e66d0915c',2,'B',1,1000,190,3);
INSERT INTO "match_players" VALUES('9a3d77f0e5c2481b0d64ce13',1,'B',1,1000,200,5);
INSERT INTO "match_players" VALUES('9a3d77f0e5c2481b0d64ce13',3,'A',0,310,20,-2);
CREATE TABLE matches (
	id TEXT NOT NULL,
	map TEXT NOT NULL,
	room_type TEXT NOT NULL,
	finished_at DOUBLE NOT NULL,
	CONSTRAINT pk_matches PRIMARY KEY (id)
);
INSERT INTO "matches" VALUES('c41f09e27ab35d6108f2b7aa','hills','solo',1790020000.0);
INSERT INTO "matches" VALUES('07be52d9c1a84f3e66d0915c','hills','solo',1790021000.0);
INSERT INTO "matches" VALUES('9a3d77f0e5c2481b0d64ce13','hills','solo',1790090000.0);
CREATE TABLE tickets (
	id INTEGER NOT NULL,
	account_id INTEGER NOT NULL,
	digest BLOB NOT NULL,
	expires_at DOUBLE NOT NULL,
	CONSTRAINT pk_tickets PRIMARY KEY (id),
	CONSTRAINT fk_tickets_account_id FOREIGN KEY(account_id) REFERENCES accounts (id) ON DELETE CASCADE
);
INSERT INTO "tickets" VALUES(1,3,X'2F10B729A8EB5155350B9CC992EE899FA7DE0D685070C8E50295608B89D261C7',1821536000.0);
CREATE INDEX ix_bans_account_id ON bans (account_id);
CREATE INDEX ix_tickets_account_id ON tickets (account_id);
CREATE INDEX ix_tickets_expires_at ON tickets (expires_at);
CREATE INDEX ix_match_players_account_id ON match_players (account_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('accounts',5);
COMMIT;
