// The two ways in which a request fails. Both have a sentence to show the player.

/** The request had no effect. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} sentence
   */
  constructor(status, sentence) {
    super(sentence);
    this.status = status;
    this.sentence = sentence;
  }
}

/** @type {Record<string, string>} */
const ENDINGS = {
  logout: "You have logged out.",
  idle: "You were cut off for too long.",
  replaced: "You have logged in somewhere else.",
  kicked: "You were removed from the server.",
  slow: "Your network could not keep up.",
  shutdown: "The server is restarting.",
  reset: "The server has restarted, or you were away for long.",
  unreachable: "The server cannot be reached.",
};

/** The connection ended. A request that was under way may or may not have had its effect. */
export class Disconnected extends Error {
  /** @param {string} reason A `CloseReason`, or `reset`, `unreachable`, `refused` or `closed`. */
  constructor(reason) {
    super(ENDINGS[reason] ?? "You are cut off from the server.");
    this.reason = reason;
    this.sentence = this.message;
  }
}
