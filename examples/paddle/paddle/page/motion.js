// Where things are at any moment, from views that come late, unevenly or not at all.
//
// Near the player's own paddle, the ball is shown as it will be when their input reaches the
// server, so a return that looks good is good. At the far end it is shown as it lately was, so the
// opponent's return is never a guess. In between it flies a little faster or slower than it really does.

/** @typedef {{x: number, y: number, dx: number, dy: number, wait: number}} Ball */
/** @typedef {{player: string, y: number, aim: number, score: number}} Paddle */
/** @typedef {{tick: number, ball: Ball, paddles: Paddle[]}} State */

// These are the rules' own numbers.
export const [WIDTH, HEIGHT, FACE, REACH, PADDLE_SPEED] = [1600, 1000, 100, 110, 36];
export const TICK_MS = 1000 / 30;

/** In ticks. Showing the past by this much hides a late or lost view. */
const DELAY = 3;
const SPECTATOR_DELAY = 10;
const MOST_AHEAD = 18;
/** How long it takes to make up most of a wrong guess. */
const CATCH_UP_MS = 100;

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export class Motion {
  /** The index of the player's own paddle, or -1. */
  side = -1;
  /** From sending an aim to seeing it in a view. */
  roundTripMs = 0;
  /** @type {State[]} */
  #states = [];
  #heardAt = 0;
  /** The tick on show at the far end, with its fraction. */
  #clock = 0;
  #ballClock = 0;
  #ballX = WIDTH / 2;
  /** @type {Map<number, number>} Where the own paddle was shown, by tick. */
  #trail = new Map();
  /** What is left of wrong guesses, in the order of `positions`. */
  #error = [0, 0, 0, 0];

  /** @param {State} state @param {number} time */
  hear(state, time) {
    const last = this.#states.at(-1);
    const follows = last && state.tick >= last.tick && state.tick < last.tick + 3 * MOST_AHEAD;
    const guessed = follows && this.#guess();
    this.#states = follows ? [...this.#states.slice(-MOST_AHEAD), state] : [state];
    this.#heardAt = time;
    if (!follows) this.#clock = this.#ballClock = state.tick;
    const known = this.#guess();
    this.#error = this.#error.map((error, at) => (guessed ? error + guessed[at] - known[at] : 0));
    // A new ball does not fly back to the middle.
    if (Math.abs(this.#error[0]) > WIDTH / 3) this.#error.fill(0, 0, 2);
  }

  /**
   * Moves on by a frame, and returns the ball's x and y and each paddle's y.
   * @param {number} now @param {number} elapsedMs @param {number} ownY
   */
  positions(now, elapsedMs, ownY) {
    const latest = this.#states[this.#states.length - 1].tick;
    const delay = this.side < 0 ? SPECTATOR_DELAY : DELAY;
    const wanted = latest + (now - this.#heardAt) / TICK_MS - delay;
    const steady = this.#clock + elapsedMs / TICK_MS;
    const eased = steady + (wanted - steady) * Math.min(1, elapsedMs / 500);
    const mostAhead = this.side < 0 ? 0 : MOST_AHEAD;
    this.#clock = clamp(eased, this.#states[0].tick, latest + mostAhead);

    const shownUntil = Math.floor(this.#ballClock);
    this.#ballClock = Math.min(this.#clock + this.#ballLead(), latest + mostAhead);
    for (let tick = shownUntil + 1; tick <= this.#ballClock + 1; tick++)
      this.#trail.set(tick, ownY);
    for (const tick of this.#trail.keys()) if (tick < latest) this.#trail.delete(tick);

    this.#error = this.#error.map((error) => error * Math.exp(-elapsedMs / CATCH_UP_MS));
    const shown = this.#guess().map((value, at) => value + this.#error[at]);
    this.#ballX = shown[0];
    return shown;
  }

  #ballLead() {
    if (this.side < 0) return 0;
    const fromFarEnd = this.side === 0 ? WIDTH - this.#ballX : this.#ballX;
    const nearness = clamp((fromFarEnd - 2 * FACE) / (WIDTH - 4 * FACE), 0, 1);
    return nearness * (DELAY + this.roundTripMs / TICK_MS);
  }

  #guess() {
    return [...this.#at(this.#ballClock).slice(0, 2), ...this.#at(this.#clock).slice(2)];
  }

  /** @param {number} clock */
  #at(clock) {
    let next = this.#states.findLast(({ tick }) => tick <= clock) ?? this.#states[0];
    let previous = next;
    while (next.tick <= clock) [previous, next] = [next, this.#step(next)];
    const [from, to] = [previous, next].map(({ ball, paddles }) => [
      ball.x,
      ball.y,
      ...paddles.map(({ y }) => y),
    ]);
    return from.map((value, at) => value + (to[at] - value) * (clock - previous.tick));
  }

  /** One tick of the rules. Only the server gives a point. @param {State} state @returns {State} */
  #step(state) {
    const tick = state.tick + 1;
    const paddles = state.paddles.map((paddle, side) => {
      const y = paddle.y + clamp(paddle.aim - paddle.y, -PADDLE_SPEED, PADDLE_SPEED);
      return { ...paddle, y: (side === this.side && this.#trail.get(tick)) || y };
    });
    let { x, y, dx, dy, wait } = state.ball;
    if (wait) return { tick, paddles, ball: { x, y, dx, dy, wait: wait - 1 } };
    [x, y] = [x + dx, y + dy];
    if (y < 0 || y > HEIGHT) [y, dy] = [y < 0 ? -y : 2 * HEIGHT - y, -dy];
    const distance = dx < 0 ? x : WIDTH - x;
    const offset = y - paddles[dx < 0 ? 0 : 1].y;
    const speed = Math.abs(dx) + 2;
    if (distance <= FACE && distance > -speed && Math.abs(offset) <= REACH) {
      [dx, dy] = [-Math.sign(dx) * speed, Math.floor((offset * speed) / REACH) || 1];
    }
    return { tick, paddles, ball: { x, y, dx, dy, wait } };
  }
}
