// A LinBound connection: hello, requests and answers, new WebSockets, and the end.

import { Channel } from "./channel.js";
import { decodeEvent } from "./decode.js";
import {
  decodeDatagram,
  encodeDatagram,
  encodeMessage,
  joinFields,
  ZERO_TOKEN,
} from "./envelope.js";
import { Disconnected, Refusal } from "./errors.js";
import { Code, LISTS, PROTOCOL_VERSION, Status } from "./events.js";
import { Socket, socketUrl } from "./socket.js";

export { Disconnected, Refusal };

/** @import { Field, Message } from "./envelope.js" */
/** @import { ServerEvent, ServerInfo } from "./events.js" */
/** @typedef {"connecting" | "open" | "closed"} State */
/** @typedef {{fields: string[], event: ServerEvent | null, rows: ServerEvent[]}} Answer */
/** @typedef {(event: ServerEvent, message: Message) => void} EventListener */
/** @typedef {(state: State, reason: string) => void} StateListener */

/**
 * @typedef {object} Pending
 * @property {boolean} lists
 * @property {number} staleAt
 * @property {ServerEvent[]} rows
 * @property {(answer: Answer) => void} resolve
 * @property {(error: Error) => void} reject
 */

const TICK_MS = 500;
const STALL_MS = 5000;
const OPEN_MS = 10_000;
const KEEPALIVE_MS = 10_000;
const URGENT_KEEPALIVE_MS = 2000;
/** How late the answer to a keepalive may be before the silence counts as an outage. */
const LATE_MS = 1500;
const STALE_MS = 2000;
const DROPPED = "You were cut off, so your move was not played.";

const NOTHING = new Uint8Array();
const HELLO = encodeDatagram(ZERO_TOKEN, 0, [
  encodeMessage(0, Code.HELLO, joinFields([PROTOCOL_VERSION, " ".repeat(200)])),
]);
/** @type {Set<number>} */
const STATUSES = new Set(Object.values(Status));

/**
 * Losing the WebSocket loses nothing: the state is `connecting` until a new one has taken over.
 * After `closed`, call `open` and log in again. The server allows 30 seconds for that login.
 */
export class Connection {
  /** @type {State} */
  state = "closed";
  /** @type {ServerInfo | null} */
  server = null;
  /** While this is set, as in a match, an outage is noticed within seconds. */
  urgent = false;

  #url;
  /** @type {Socket | null} */
  #socket = null;
  /** @type {Channel | null} */
  #channel = null;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  /** @type {Set<EventListener>} */
  #eventListeners = new Set();
  /** @type {Set<StateListener>} */
  #stateListeners = new Set();
  /** @type {Set<() => void>} */
  #outageListeners = new Set();
  /** @type {Promise<void> | null} */
  #opened = null;
  /** @type {{resolve(): void, reject(error: Error): void, timer: number} | null} */
  #opening = null;
  #ticker = 0;
  #heardAt = 0;
  #waitingSince = 0;
  #latestSent = 0;

  /** @param {string} [url] */
  constructor(url = socketUrl("linbound")) {
    this.#url = url;
  }

  /**
   * Hears every event but a list's rows. Returns a function that removes the listener.
   * @param {EventListener} listener
   */
  onEvent(listener) {
    this.#eventListeners.add(listener);
    return () => void this.#eventListeners.delete(listener);
  }

  /**
   * The reason that comes with `closed` is that of `Disconnected`.
   * @param {StateListener} listener
   */
  onState(listener) {
    this.#stateListeners.add(listener);
    return () => void this.#stateListeners.delete(listener);
  }

  /**
   * Hears that a silence has ended, ahead of the events that it held up.
   * @param {() => void} listener
   */
  onOutageEnd(listener) {
    this.#outageListeners.add(listener);
  }

  /**
   * Connects, unless that is done or under way. Rejects with Refusal or Disconnected.
   * @returns {Promise<void>}
   */
  open() {
    if (this.#opened) return this.#opened;
    /** @type {Promise<void>} */
    const opened = new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#end("unreachable"), OPEN_MS);
      this.#opening = { resolve, reject, timer };
    });
    this.#opened = opened;
    this.#ticker = setInterval(() => this.#tick(), TICK_MS);
    this.#socket = new Socket(this.#url, {
      opened: () => this.#takePath(),
      received: (datagram) => this.#receive(datagram),
      lost: () => this.#setState("connecting"),
    });
    this.#setState("connecting");
    return opened;
  }

  /** Stops without a word to the server, which keeps the player's seat. */
  close() {
    this.#end("closed");
  }

  /**
   * Rejects with Refusal or Disconnected. Listeners may hear of what follows the answer first.
   * A `perishable` request, such as a move, is refused rather than sent late after an outage.
   * @param {number} code
   * @param {Field[]} [fields]
   * @param {{recipient?: string, responseId?: number, perishable?: boolean}} [options]
   * @returns {Promise<Answer>}
   */
  async request(code, fields = [], options = {}) {
    if (options.perishable && this.state !== "open") throw new Refusal(Status.BUSY, DROPPED);
    if (this.#opening) await this.#opened;
    if (!this.#channel) throw new Disconnected("closed");
    let id;
    try {
      id = this.#send(this.#channel, code, joinFields(fields), options);
    } catch (error) {
      throw error instanceof RangeError ? new Refusal(Status.INVALID, error.message) : error;
    }
    const staleAt = options.perishable ? performance.now() + STALE_MS : Infinity;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { lists: LISTS.has(code), staleAt, rows: [], resolve, reject });
    });
  }

  /**
   * Sends a request that is neither answered nor repeated, and that any later one overrules.
   * @param {number} code
   * @param {Field[]} fields
   */
  sendLatest(code, fields) {
    if (this.state !== "open" || !this.#channel) return;
    const message = encodeMessage(0, code, joinFields(fields), { responseId: ++this.#latestSent });
    this.#socket?.send(this.#channel.wrap([message]));
  }

  /**
   * @param {Channel} channel
   * @param {number} code
   * @param {Uint8Array} content
   * @param {{recipient?: string, responseId?: number}} [options]
   */
  #send(channel, code, content, options) {
    if (!channel.waiting) this.#waitingSince = performance.now();
    const id = channel.queue(code, content, options);
    this.#transmit(channel);
    return id;
  }

  /** @param {Channel} channel */
  #transmit(channel) {
    // An ID cannot be skipped, so a ping takes it. The answer tells which of the two arrived.
    for (const [id, { staleAt }] of this.#pending) {
      if (staleAt < performance.now()) channel.replace(id, Code.PING);
    }
    for (const datagram of channel.transmit()) this.#socket?.send(datagram);
  }

  #takePath() {
    this.#waitingSince = performance.now();
    // A token opens a connection only on the path that it was given to.
    if (this.#opening) this.#channel = null;
    if (this.#channel) this.#send(this.#channel, Code.PING, NOTHING);
    else this.#socket?.send(HELLO);
  }

  get #keepaliveMs() {
    return this.urgent ? URGENT_KEEPALIVE_MS : KEEPALIVE_MS;
  }

  #tick() {
    const channel = this.#channel;
    const now = performance.now();
    if (!channel || !this.#socket?.isOpen) return;
    if (!channel.waiting) {
      if (now - this.#heardAt >= this.#keepaliveMs) this.#send(channel, Code.PING, NOTHING);
    } else if (now - Math.max(this.#waitingSince, this.#heardAt) >= STALL_MS) {
      this.#socket.redial();
    } else if (now - this.#waitingSince >= TICK_MS) {
      channel.repeat();
      this.#transmit(channel);
    }
  }

  /** @param {Uint8Array} datagram */
  #receive(datagram) {
    const { token, ack, messages } = decodeDatagram(datagram);
    const channel = this.#channel;
    const silence = performance.now() - this.#heardAt;
    this.#heardAt = performance.now();
    if (token.every((byte) => byte === 0)) this.#turnedAway(messages[0]);
    else if (!channel) this.#greeted(token, messages[0]);
    else {
      if (silence > this.#keepaliveMs + LATE_MS) notify(this.#outageListeners);
      if (channel.takeAck(ack)) {
        this.#waitingSince = this.#heardAt;
        this.#transmit(channel);
        this.#established();
      }
      for (const message of messages) {
        if (channel === this.#channel) this.#take(channel, message);
      }
    }
  }

  /**
   * Nobody can forge a reset on a stream, so it is believed at once.
   * @param {Message | undefined} status
   */
  #turnedAway(status) {
    if (status) this.#end("refused", new Refusal(status.code, status.fields[0] ?? ""));
    else this.#end("reset");
  }

  /**
   * @param {Uint8Array} token
   * @param {Message | undefined} message
   */
  #greeted(token, message) {
    const info = message && decodeEvent(message);
    if (info?.event !== "ServerInfo") return;
    this.server = info;
    this.#channel = new Channel(token);
    this.#send(this.#channel, Code.RELAX_ACKS, joinFields([1]));
  }

  #established() {
    clearTimeout(this.#opening?.timer);
    this.#opening?.resolve();
    this.#opening = null;
    this.#setState("open");
  }

  /**
   * @param {Channel} channel
   * @param {Message} message
   */
  #take(channel, message) {
    if (message.id) {
      const due = channel.accept(message);
      // A WebSocket loses nothing, so most acks can wait for a ride.
      if (due.length !== 1 || message.code === Code.PING || channel.owesAck) {
        this.#socket?.send(channel.wrap([]));
      }
      for (const each of due) if (channel === this.#channel) this.#deliver(each);
    } else if (message.code === Code.PING) {
      this.#socket?.send(channel.wrap([encodeMessage(0, Code.PONG, message.content)]));
      channel.repeat();
      this.#transmit(channel);
    } else if (message.code === Code.VIEW) {
      this.#deliver(message);
    } else if (message.code === Code.CLOSED) {
      this.#deliver(message);
      this.#end(message.fields[1] ?? "closed");
    }
  }

  /** @param {Message} message */
  #deliver(message) {
    const { code, fields, responseId } = message;
    const event = decodeEvent(message);
    const request = this.#pending.get(responseId);
    if (request?.lists && !STATUSES.has(code)) {
      if (event) request.rows.push(event);
      return;
    }
    this.#pending.delete(responseId);
    if (STATUSES.has(code) && code !== Status.DONE) {
      request?.reject(new Refusal(code, fields[0] ?? ""));
    } else if (code === Code.PONG && request && request.staleAt < Infinity) {
      request.reject(new Refusal(Status.BUSY, DROPPED));
    } else {
      request?.resolve({ fields, event, rows: request.rows });
    }
    if (event) notify(this.#eventListeners, event, message);
  }

  /**
   * @param {string} reason
   * @param {Error} [error]
   */
  #end(reason, error = new Disconnected(reason)) {
    clearInterval(this.#ticker);
    clearTimeout(this.#opening?.timer);
    this.#socket?.close();
    this.#opening?.reject(error);
    for (const request of this.#pending.values()) request.reject(error);
    this.#pending.clear();
    this.#socket = this.#channel = this.#opening = this.#opened = null;
    this.#setState("closed", reason);
  }

  /** @param {State} state */
  #setState(state, reason = "") {
    if (state === this.state) return;
    this.state = state;
    notify(this.#stateListeners, state, reason);
  }
}

/**
 * One listener's fault must not cost the others a message.
 * @template {unknown[]} Arguments
 * @param {Set<(...values: Arguments) => void>} listeners
 * @param {Arguments} values
 */
function notify(listeners, ...values) {
  for (const listener of [...listeners]) {
    try {
      listener(...values);
    } catch (error) {
      reportError(error);
    }
  }
}
