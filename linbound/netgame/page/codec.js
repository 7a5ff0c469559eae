// netgame's bytes, as a client needs them.

export const SIDE = 10;
export const Op = Object.freeze({
  HI: 0,
  PLAY: 1,
  DO: 3,
  PLACE: 5,
  STATE: 6,
  FULLBOARD: 7,
  FULLPLAYERS: 8,
  END: 9,
});
export const Kind = Object.freeze({ EMPTY: 0, PLAYER: 1, ROCKET: 2, SOLID: 3 });
export const WALK = 4;
export const SHOOT = 5;
/** @type {[number, number][]} By direction, which is also the action of facing that way. */
export const STEPS = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
];

/**
 * `number` is a player's id or a rocket's points. A rocket without points is an explosion.
 * @typedef {{x: number, y: number, kind: number, direction: number, number: number}} Tile
 * @typedef {{timestamp: number, tiles: Tile[]}} State
 */

/**
 * @param {Uint8Array} datagram
 * @returns {State}
 */
export function decodeState(datagram) {
  return {
    timestamp: new DataView(datagram.buffer, datagram.byteOffset).getUint32(1),
    tiles: Array.from(datagram.subarray(5), (byte, position) => ({
      x: position % SIDE,
      y: Math.floor(position / SIDE),
      kind: byte & 3,
      direction: (byte >> 2) & 3,
      number: byte >> 4,
    })),
  };
}

/**
 * @param {number} timestamp
 * @param {number} player
 * @param {number} action
 */
export function encodeDo(timestamp, player, action) {
  const datagram = Uint8Array.of(Op.DO, 0, 0, 0, 0, player, action);
  new DataView(datagram.buffer).setUint32(1, timestamp);
  return datagram;
}

/**
 * @param {State | null} state
 * @param {number | null} player
 */
export function locate(state, player) {
  return state?.tiles.find((tile) => tile.kind === Kind.PLAYER && tile.number === player);
}
