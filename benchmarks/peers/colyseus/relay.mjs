// Room chat on Colyseus.
// Usage: node relay.mjs ROOM_SIZE [PEM file with a key and its certificate]

import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [roomSize, pemPath] = process.argv.slice(2);

class ChatRoom extends Room {
  maxClients = Number(roomSize);

  onCreate() {
    this.patchRate = 60_000; // Chat has no state to send 20 times a second.
    this.onMessage("chat", (client, text) => {
      this.broadcast("chat", [client.userData.name, text]);
    });
  }

  onJoin(client, { name }) {
    client.userData = { name };
  }
}

const pem = pemPath && readFileSync(pemPath);
const server = pem ? https.createServer({ key: pem, cert: pem }) : http.createServer();
const colyseus = new Server({ transport: new WebSocketTransport({ server }), greet: false });
colyseus.define("chat", ChatRoom);
await colyseus.listen(0, "127.0.0.1");
console.log(`listening on port ${server.address().port}`);
