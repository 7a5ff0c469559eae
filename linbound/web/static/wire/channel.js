// Numbers, acks and repeats messages, so that each side handles the other's once and in order.

import { encodeDatagram, encodeMessage, fits } from "./envelope.js";

/** @import { Message } from "./envelope.js" */

const WINDOW = 256;
const ACK_EVERY = 24;

export class Channel {
  /** @type {Uint8Array[]} Unacked messages, from ID `#theirAck + 1` on. */
  #outbox = [];
  /** How many of those have been sent. */
  #sent = 0;
  #theirAck = 0;
  #ack = 0;
  #sentAck = 0;
  /** @type {Map<number, Message>} */
  #early = new Map();

  /** @param {Uint8Array} token */
  constructor(token) {
    this.token = token;
  }

  /** Whether anything is still unacked. */
  get waiting() {
    return this.#outbox.length > 0;
  }

  /** Whether so much has come since our last datagram that the server's window may fill. */
  get owesAck() {
    return this.#ack - this.#sentAck >= ACK_EVERY;
  }

  /**
   * Returns the message's ID.
   * @param {number} code
   * @param {Uint8Array} content
   * @param {{recipient?: string, responseId?: number}} [options]
   */
  queue(code, content, options) {
    const id = this.#theirAck + this.#outbox.length + 1;
    this.#outbox.push(encodeMessage(id, code, content, options));
    return id;
  }

  /**
   * Puts another message in the place of one that is still unacked.
   * @param {number} id
   * @param {number} code
   */
  replace(id, code) {
    if (id <= this.#theirAck) return;
    this.#outbox[id - this.#theirAck - 1] = encodeMessage(id, code, new Uint8Array());
  }

  /** Counts all that is unacked as unsent. */
  repeat() {
    this.#sent = 0;
  }

  /** The datagrams that hold what is unsent. */
  transmit() {
    /** @type {Uint8Array[][]} */
    const batches = [];
    for (const message of this.#outbox.slice(this.#sent, WINDOW)) {
      const last = batches.at(-1);
      if (last && fits([...last, message])) last.push(message);
      else batches.push([message]);
      this.#sent += 1;
    }
    return batches.map((batch) => this.wrap(batch));
  }

  /** @param {Uint8Array[]} messages */
  wrap(messages) {
    this.#sentAck = this.#ack;
    return encodeDatagram(this.token, this.#ack, messages);
  }

  /**
   * Returns whether the ack is news.
   * @param {number} ack
   */
  takeAck(ack) {
    const count = ack - this.#theirAck;
    if (count <= 0 || count > this.#outbox.length) return false;
    this.#outbox.splice(0, count);
    this.#sent = Math.max(0, this.#sent - count);
    this.#theirAck = ack;
    return true;
  }

  /**
   * Takes a numbered message, and returns those that are now due.
   * @param {Message} message
   */
  accept(message) {
    if (message.id > this.#ack && message.id <= this.#ack + WINDOW) {
      this.#early.set(message.id, message);
    }
    const due = [];
    for (let next = this.#early.get(this.#ack + 1); next; next = this.#early.get(this.#ack + 1)) {
      this.#early.delete(next.id);
      this.#ack = next.id;
      due.push(next);
    }
    return due;
  }
}
