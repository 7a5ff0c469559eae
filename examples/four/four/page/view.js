/** @type {import("/app/games/frame/drawn-board.js").Painter} */
export default function (_board, { h, act }) {
  /** @type {string[] | undefined} The columns as they were last drawn. */
  let before;
  return ({ visible, moves }) => {
    /** @type {string[]} */
    const columns = visible.columns;
    const discAt = (x = 0, y = 0) => columns[x]?.[y];
    const wins = (x = 0, y = 0) =>
      LINES.some((line) => line.every(([dx, dy]) => discAt(x + dx, y + dy) === discAt(x, y)));
    const buttons = columns.map((discs, x) => {
      const column = String(x + 1);
      const disabled = !moves.some((move) => move.arguments.column === column);
      const drawn = [...discs].map((disc, y) => {
        const isNew = before && y >= before[x].length;
        return h("i", `${disc} ${isNew ? "new" : ""} ${wins(x, y) ? "wins" : ""}`);
      });
      const onclick = () => act("drop", { column });
      return h("button", { ariaLabel: `Drop in column ${column}`, disabled, onclick }, drawn);
    });
    before = columns;
    return h("div", `rack turn-${visible.turn}`, buttons);
  };
}

/** Every line of four that a cell can be in, as steps from that cell. */
const LINES = [-1, 0, 1, 2].flatMap((slope) =>
  [0, 1, 2, 3].map((at) =>
    [-at, 1 - at, 2 - at, 3 - at].map((n) => (slope > 1 ? [0, n] : [n, n * slope])),
  ),
);
