// A whole client of docs/protocol.md. It logs in as a guest and plays the computer:
//
//     node client.mjs NAME [HOST [PORT]]

import { createSocket } from "node:dgram";

const [name, host = "127.0.0.1", port = "6545"] = process.argv.slice(2);

const VERSION = "1";
const DONE = 0;
const REFUSALS = [1, 2, 3, 4, 5, 6, 7, 23];
const PING = 8;
const PONG = 9;
const LOG_IN_AS_GUEST = 24;
const FIND_MATCH = 55;
const YOUR_TURN = 116;
const SHOOT = 120;
const HELLO = 123;
const RESULTS = 150;
const SERVER_INFO = 200;
const CLOSED = 254;
const LOG_OUT = 255;

const HEADER_BYTES = 26;
const MESSAGE_HEAD_BYTES = 13;
const SEPARATOR = "\x03";
const NO_TOKEN = Buffer.alloc(16);
const REPEAT_MS = 250;
const SILENCE_MS = 40_000; // The server pings a quiet client sooner than this.

// Datagrams

const socket = createSocket("udp4");
let token = NO_TOKEN;
let ack = 0;

function encode(id, responseId, code, content) {
  const head = Buffer.alloc(MESSAGE_HEAD_BYTES); // The sender and the recipient stay empty.
  head.writeUInt32BE(id, 0);
  head.writeUInt32BE(responseId, 4);
  head.writeUInt8(code, 8);
  head.writeUInt16BE(content.length, 11);
  return Buffer.concat([head, content]);
}

function* decode(datagram) {
  for (let rest = datagram.subarray(HEADER_BYTES); rest.length > 0; ) {
    const start = MESSAGE_HEAD_BYTES + rest[9] + rest[10];
    const end = start + rest.readUInt16BE(11);
    const content = rest.subarray(start, end);
    yield { id: rest.readUInt32BE(0), responseId: rest.readUInt32BE(4), code: rest[8], content };
    rest = rest.subarray(end);
  }
}

/** Send a header, and the message if there is one. */
function transmit(...message) {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write("LB");
  token.copy(header, 2);
  header.writeUInt32BE(ack, 18);
  socket.send([header, ...message], Number(port), host);
}

// Reliability

const unacked = new Map();
const early = new Map();
let lastId = 0;

function send(code, content, responseId = 0) {
  lastId += 1;
  unacked.set(lastId, encode(lastId, responseId, code, content));
  transmit(unacked.get(lastId));
  return lastId;
}

function repeat() {
  if (token === NO_TOKEN) transmit(encode(0, 0, HELLO, join([VERSION, " ".repeat(159)])));
  for (const message of unacked.values()) transmit(message);
}

function receive(datagram) {
  if (datagram.length < HEADER_BYTES || datagram.toString("latin1", 0, 2) !== "LB") return;
  const theirToken = datagram.subarray(2, 18);
  if (token === NO_TOKEN) token = theirToken;
  if (!theirToken.equals(token) && !theirToken.equals(NO_TOKEN)) return;
  if (theirToken.equals(token)) silence.refresh();

  for (const id of unacked.keys()) if (id <= datagram.readUInt32BE(18)) unacked.delete(id);
  const messages = [...decode(datagram)];
  for (const message of messages) {
    if (message.id === 0) handle(message);
    else if (message.id > ack) early.set(message.id, message);
    while (early.has(ack + 1)) {
      ack += 1;
      handle(early.get(ack));
      early.delete(ack);
    }
  }
  if (messages.some(({ id }) => id !== 0)) transmit();
}

// Playing

const join = (fields) => Buffer.from(fields.join(SEPARATOR));
let loginId;

function handle({ id, responseId, code, content }) {
  const fields = content.toString().split(SEPARATOR);
  if (code === PING) {
    if (id === 0) transmit(encode(0, 0, PONG, content));
    else send(PONG, content, id);
  } else if (code === SERVER_INFO) {
    loginId ??= send(LOG_IN_AS_GUEST, join([name, VERSION]));
  } else if (code === DONE && responseId === loginId) {
    console.log(`Logged in as ${fields[0]}.`);
    send(FIND_MATCH, join(["computer", "", "hard"]));
  } else if (code === YOUR_TURN && content.length === 0) {
    // A tank, which is the default mobile, can aim anywhere.
    const [power, angle] = [1000, 180].map((most) => Math.round(Math.random() * most));
    send(SHOOT, join([power, angle]), id);
  } else if (code === RESULTS) {
    for (let i = 0; i + 6 <= fields.length; i += 6) {
      console.log(`${fields[i]} ${fields[i + 2] === "1" ? "won" : "lost"}.`);
    }
    send(LOG_OUT, join([]));
  } else if (code === CLOSED) {
    if (fields[1] === "logout") process.exit();
    fail(`The connection was closed: ${fields[1]}.`);
  } else if (REFUSALS.includes(code)) {
    fail(fields[0]);
  }
}

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

if (!name) fail("Usage: node client.mjs NAME [HOST [PORT]]");
const silence = setTimeout(fail, SILENCE_MS, "The server does not answer.");
socket.on("message", receive).on("error", (error) => fail(error.message));
setInterval(repeat, REPEAT_MS);
repeat();
