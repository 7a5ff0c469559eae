// winter's bytes, as a client needs them.

export const WIDTH = 10;
export const LENGTH = 30;
export const Op = Object.freeze({ ANNOUNCE: 1, SHOOT: 5, HIT: 6, MISS: 7, LOSE: 9 });

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const HEAD = encoder.encode("winter");

/** @typedef {{op: number, game: string, name: string, x: number, y: number}} News */

export const SUBSCRIBE_TO_ALL = encode(Op.ANNOUNCE, "", []);

/**
 * @param {string} game
 * @param {string} archer
 * @param {{x: number, y: number}} cell
 */
export function encodeShot(game, archer, { x, y }) {
  return encode(Op.SHOOT, game, [...counted([...encoder.encode(archer)]), x, y]);
}

/**
 * A LOSE has no name, and its cell means nothing.
 * @param {Uint8Array} datagram
 * @returns {News}
 */
export function decodeNews(datagram) {
  const [op, gameLength] = datagram.subarray(HEAD.length);
  const gameAt = HEAD.length + 2;
  const payload = datagram.subarray(gameAt + gameLength + 2);
  return {
    op,
    game: decoder.decode(datagram.subarray(gameAt, gameAt + gameLength)),
    name: decoder.decode(payload.subarray(2, -2)),
    x: payload.at(-2) ?? 0,
    y: payload.at(-1) ?? 0,
  };
}

/**
 * @param {number} op
 * @param {string} game
 * @param {number[]} payload
 */
function encode(op, game, payload) {
  const name = encoder.encode(game);
  return Uint8Array.of(...HEAD, op, name.length, ...name, ...counted(payload));
}

/** @param {number[]} bytes */
function counted(bytes) {
  return [bytes.length >> 8, bytes.length & 255, ...bytes];
}
