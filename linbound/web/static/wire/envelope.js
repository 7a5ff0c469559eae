// The byte layout of a datagram and of the messages in it.

const MAGIC = 0x4c42;
const SEPARATOR = "\x03";
const HEADER_BYTES = 26;
const MESSAGE_HEADER_BYTES = 13;
const MAX_CONTENT = 960;
const MAX_DATAGRAM = 1160;
export const ZERO_TOKEN = new Uint8Array(16);

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @typedef {string | number | boolean} Field */

/**
 * @typedef {object} Message
 * @property {number} id
 * @property {number} responseId
 * @property {number} code
 * @property {string} sender
 * @property {string} recipient
 * @property {Uint8Array} content
 * @property {string[]} fields The content as text, split at its separators.
 */

/**
 * Throws a RangeError, with a sentence for a person, if a field cannot be sent.
 * @param {Field[]} fields
 */
export function joinFields(fields) {
  const texts = fields.map((field) => String(typeof field === "boolean" ? Number(field) : field));
  if (texts.some((text) => text.includes(SEPARATOR))) {
    throw new RangeError("That text holds a control character.");
  }
  return encoder.encode(texts.join(SEPARATOR));
}

/**
 * Throws a RangeError, with a sentence for a person, if the message fits no datagram.
 * @param {number} id
 * @param {number} code
 * @param {Uint8Array} content
 * @param {{recipient?: string, responseId?: number}} [options]
 */
export function encodeMessage(id, code, content, { recipient = "", responseId = 0 } = {}) {
  const to = encoder.encode(recipient);
  const bytes = new Uint8Array(MESSAGE_HEADER_BYTES + to.length + content.length);
  if (content.length > MAX_CONTENT || to.length > 255 || !fits([bytes])) {
    throw new RangeError("That text is too long.");
  }
  const view = new DataView(bytes.buffer);
  view.setUint32(0, id);
  view.setUint32(4, responseId);
  view.setUint8(8, code);
  view.setUint8(10, to.length);
  view.setUint16(11, content.length);
  bytes.set(to, MESSAGE_HEADER_BYTES);
  bytes.set(content, MESSAGE_HEADER_BYTES + to.length);
  return bytes;
}

/** @param {Uint8Array[]} messages */
export function fits(messages) {
  return sizeOf(messages) <= MAX_DATAGRAM;
}

/**
 * @param {Uint8Array} token
 * @param {number} ack
 * @param {Uint8Array[]} messages
 */
export function encodeDatagram(token, ack, messages) {
  const bytes = new Uint8Array(sizeOf(messages));
  const view = new DataView(bytes.buffer);
  view.setUint16(0, MAGIC);
  bytes.set(token, 2);
  view.setUint32(18, ack);
  let end = HEADER_BYTES;
  for (const message of messages) {
    bytes.set(message, end);
    end += message.length;
  }
  return bytes;
}

/**
 * Throws a RangeError if the bytes are no datagram.
 * @param {Uint8Array} bytes
 */
export function decodeDatagram(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < HEADER_BYTES || view.getUint16(0) !== MAGIC) {
    throw new RangeError("Not a datagram.");
  }
  return {
    token: bytes.slice(2, 18),
    ack: view.getUint32(18),
    messages: decodeMessages(bytes.subarray(HEADER_BYTES)),
  };
}

/**
 * Reads messages that lie back to back, or throws a RangeError.
 * @param {Uint8Array} bytes
 * @returns {Message[]}
 */
export function decodeMessages(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const messages = [];
  for (let start = 0; start < bytes.length; ) {
    const senderAt = start + MESSAGE_HEADER_BYTES;
    const recipientAt = senderAt + view.getUint8(start + 9);
    const contentAt = recipientAt + view.getUint8(start + 10);
    const end = contentAt + view.getUint16(start + 11);
    if (end > bytes.length) throw new RangeError("A message is cut short.");
    const content = bytes.subarray(contentAt, end);
    messages.push({
      id: view.getUint32(start),
      responseId: view.getUint32(start + 4),
      code: view.getUint8(start + 8),
      sender: decoder.decode(bytes.subarray(senderAt, recipientAt)),
      recipient: decoder.decode(bytes.subarray(recipientAt, contentAt)),
      content,
      fields: decoder.decode(content).split(SEPARATOR),
    });
    start = end;
  }
  return messages;
}

/** @param {Uint8Array[]} messages */
function sizeOf(messages) {
  return messages.reduce((size, message) => size + message.length, HEADER_BYTES);
}
