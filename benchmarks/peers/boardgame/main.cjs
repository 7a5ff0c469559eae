// Four in a Row on boardgame.io, with its matches in memory.
// Usage: node main.cjs PEM_FILE states|patches

const { readFileSync } = require("node:fs");

const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const LINES = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

// Whether the top disc of a column is one of four in a line.
function wins(columns, x) {
  const y = columns[x].length - 1;
  const run = (dx, dy) => {
    let n = 1;
    while (columns[x + n * dx]?.[y + n * dy] === columns[x][y]) n += 1;
    return n - 1;
  };
  return LINES.some(([dx, dy]) => run(dx, dy) + run(-dx, -dy) >= 3);
}

const four = {
  name: "four",
  disableUndo: true,
  deltaState: process.argv[3] === "patches",
  setup: () => ({ columns: Array(7).fill(""), winner: null }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    drop({ G, playerID }, column) {
      if (!(G.columns[column - 1]?.length < 6)) return INVALID_MOVE;
      G.columns[column - 1] += "XO"[playerID];
      if (wins(G.columns, column - 1)) G.winner = playerID;
    },
  },
  endIf({ G }) {
    if (G.winner !== null) return { winner: G.winner };
    if (G.columns.every((column) => column.length === 6)) return { draw: true };
  },
};

const pem = readFileSync(process.argv[2]);
const { app } = Server({ games: [four], origins: [], https: { key: pem, cert: pem } });
// Its own `run` would listen on every interface.
const server = app.listen(0, "127.0.0.1", () => {
  console.log(`listening on port ${server.address().port}`);
});
