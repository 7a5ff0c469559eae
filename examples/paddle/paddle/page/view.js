// Draws the court for each frame of the screen, however seldom the views come.

import { Controls } from "./controls.js";
import { FACE, HEIGHT, Motion, REACH, WIDTH } from "./motion.js";

const RADIUS = 18;
const THICKNESS = 30;
const LONGEST_ROUND_TRIP_MS = 300;

/** @type {import("/app/games/frame/drawn-board.js").Painter} */
export default function (board, { h, svg, steer, signal }) {
  const shape = (/** @type {string} */ tag, /** @type {object} */ attributes) =>
    svg(tag, /** @type {Record<string, string>} */ (attributes));
  const ball = shape("circle", { class: "ball", r: RADIUS });
  const paddles = [FACE - RADIUS - THICKNESS, WIDTH - FACE + RADIUS].map((x) =>
    shape("rect", { class: "paddle", x, width: THICKNESS, height: 2 * REACH, rx: THICKNESS / 2 }),
  );
  const net = shape("path", { class: "net", d: `M${WIDTH / 2} 0v${HEIGHT}` });
  const field = /** @type {SVGGElement} */ (svg("g", {}, net, ...paddles, ball));
  const picture = svg("svg", { role: "img", "aria-label": "The court" }, field);
  const scores = [h("b"), h("b")];
  const hint = h("p", {}, "Drag, or use the arrow keys");
  const court = h("div", "court", scores, hint, picture);
  board.append(court);

  const motion = new Motion();
  const controls = new Controls(board, field, signal);
  /** @type {Map<number, number>} When each aim that the server has not shown yet was first sent. */
  const sent = new Map();
  let [lastFrame, lastAim, over] = [0, -1, false];

  /** On an upright screen the court stands on end, with the player's own goal at the bottom. */
  const turn = () => {
    const upright = board.clientHeight > board.clientWidth;
    const onEnd = motion.side === 1 ? "matrix(0 1 1 0 0 0)" : `matrix(0 -1 1 0 0 ${WIDTH})`;
    picture.setAttribute("viewBox", upright ? `0 0 ${HEIGHT} ${WIDTH}` : `0 0 ${WIDTH} ${HEIGHT}`);
    field.setAttribute("transform", upright ? onEnd : "");
    court.className = `court side-${motion.side} ${upright ? "upright" : ""}`;
  };
  const resizing = new ResizeObserver(turn);

  const paint = () => {
    if (signal.aborted) return resizing.disconnect();
    const now = performance.now();
    const elapsedMs = now - lastFrame;
    lastFrame = now;
    if (motion.side >= 0 && !over) {
      controls.move(elapsedMs);
      steer("aim", { y: controls.aim });
      if (controls.aim !== lastAim && !sent.has(controls.aim)) sent.set(controls.aim, now);
      lastAim = controls.aim;
    }
    const [x, y, ...heights] = motion.positions(now, elapsedMs, controls.y);
    ball.setAttribute("cx", String(x));
    ball.setAttribute("cy", String(y));
    for (const [side, paddle] of paddles.entries()) {
      paddle.setAttribute("y", String((side === motion.side ? controls.y : heights[side]) - REACH));
    }
    requestAnimationFrame(paint);
  };

  /** @param {number} aim The player's own, as the server has it. @param {number} time */
  const measureRoundTrip = (aim, time) => {
    const sentAt = sent.get(aim);
    if (sentAt === undefined) return;
    const sample = Math.min(time - sentAt, LONGEST_ROUND_TRIP_MS);
    motion.roundTripMs += (sample - motion.roundTripMs) / 4;
    for (const [each, at] of sent) if (at <= sentAt) sent.delete(each);
  };

  return (view) => {
    /** @type {import("./motion.js").State} */
    const state = view.visible;
    const side = state.paddles.findIndex(({ player }) => player === view.me);
    if (side !== motion.side) {
      motion.side = side;
      controls.y = controls.aim = state.paddles[side].aim;
      turn();
    }
    if (side >= 0) measureRoundTrip(state.paddles[side].aim, view.time);
    motion.hear(state, view.time);
    over = view.over;
    ball.classList.toggle("gone", over);
    hint.hidden = side < 0 || over || state.tick > 120;
    for (const [at, { player, score }] of state.paddles.entries()) {
      const colour = view.players.find(({ id }) => id === player)?.colour;
      scores[at].textContent = String(score);
      if (colour) scores[at].style.color = paddles[at].style.fill = colour;
    }
    if (lastFrame) return;
    lastFrame = performance.now();
    resizing.observe(board);
    paint();
  };
}
