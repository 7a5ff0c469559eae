// Usage: node main.mjs PEM_FILE

import { readFileSync } from "node:fs";
import https from "node:https";

import { WebSocketTransport } from "@colyseus/ws-transport";

import { serve } from "./rooms.mjs";

const pem = readFileSync(process.argv[2]);
const server = https.createServer({ key: pem, cert: pem });
await serve(new WebSocketTransport({ server }));
console.log(`listening on port ${server.address().port}`);
