-- One row. Uptime is all the time for which this database has been served, and every clock is measured in it.
CREATE TABLE server (
    secret BLOB NOT NULL,
    uptime_ms INTEGER NOT NULL
) STRICT;

-- The state is the whole game as JSON. The other columns are for finding it.
CREATE TABLE games (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    invite TEXT UNIQUE,
    status TEXT NOT NULL,
    deadline_ms INTEGER, -- In uptime.
    ended_at INTEGER, -- In seconds since 1970.
    state TEXT NOT NULL
) STRICT;
CREATE INDEX games_by_status ON games (status, ended_at);
CREATE INDEX games_by_deadline ON games (deadline_ms) WHERE deadline_ms IS NOT NULL;
CREATE INDEX quick_matches ON games (number) WHERE status = 'waiting' AND invite IS NULL;

CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    side INTEGER NOT NULL CHECK (side IN (0, 1)),
    token_hash BLOB NOT NULL,
    client BLOB, -- A hash of the player's address, which is cleared when the game ends.
    PRIMARY KEY (game, side)
) STRICT;
CREATE INDEX seats_by_token ON seats (token_hash);
CREATE INDEX seats_by_client ON seats (client) WHERE client IS NOT NULL;
