// A WebSocket that carries datagrams, and dials again whenever it is lost.

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;
const DIAL_TIMEOUT_MS = 10_000;

/**
 * The address of a game's WebSocket on the server that this page came from.
 * @param {string} game
 */
export function socketUrl(game) {
  return `${location.origin.replace(/^http/, "ws")}/ws/${game}`;
}

export class Socket {
  #url;
  #handlers;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;

  /**
   * @param {string} url
   * @param {{opened(): void, received(datagram: Uint8Array): void, lost(): void}} handlers
   */
  constructor(url, handlers) {
    this.#url = url;
    this.#handlers = handlers;
    this.#dial();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Between connections a datagram is lost, as on any network.
   * @param {Uint8Array<ArrayBuffer>} datagram
   */
  send(datagram) {
    if (this.isOpen) this.#socket?.send(datagram);
  }

  /** Gives up the present WebSocket, which may have died without a word, for a new one. */
  redial() {
    this.close();
    // The jitter spreads out a crowd that lost the server together.
    this.#timer = setTimeout(() => this.#dial(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#handlers.lost();
  }

  close() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    this.#socket = null;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
  }

  #dial() {
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#timer = setTimeout(() => this.redial(), DIAL_TIMEOUT_MS);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(this.#timer);
      this.#handlers.opened();
    };
    socket.onmessage = ({ data }) => {
      this.#retryMs = FIRST_RETRY_MS;
      this.#handlers.received(new Uint8Array(data));
    };
    socket.onclose = () => this.redial();
  }
}
