// The benchmarks' rooms on Colyseus, for Node and for Bun.

import { Room, Server } from "@colyseus/core";
import { defineTypes, MapSchema, Schema } from "@colyseus/schema";

const ROOM_SIZE = 8;
const FIELD = 1000;
const SPEED = 7;

class ChatRoom extends Room {
  maxClients = ROOM_SIZE;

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

class Runner extends Schema {}
defineTypes(Runner, { x: "uint16", y: "uint16", heading: "uint8", input: "uint32" });

class Arena extends Schema {}
defineTypes(Arena, { tick: "uint32", runners: { map: Runner } });

const STEPS = [
  [SPEED, SPEED],
  [-SPEED, SPEED],
  [-SPEED, -SPEED],
  [SPEED, -SPEED],
];

// The same game as Arena in benchmarks/games.py.
class ArenaRoom extends Room {
  maxClients = ROOM_SIZE;

  onCreate() {
    this.state = new Arena().assign({ tick: 0, runners: new MapSchema() });
    this.onMessage("steer", (client, [heading, input]) => {
      if (heading in STEPS) client.userData.assign({ heading, input });
    });
    this.setSimulationInterval(() => this.tick(), 50);
    this.patchRate = null; // The patch goes out with the tick, which saves a timer and a wait.
  }

  onJoin(client) {
    client.userData = new Runner().assign({ x: 0, y: 0, heading: 0, input: 0 });
    this.state.runners.set(client.sessionId, client.userData);
  }

  tick() {
    this.state.tick += 1;
    this.state.runners.forEach((runner) => {
      const [dx, dy] = STEPS[runner.heading];
      runner.x = (runner.x + dx + FIELD) % FIELD;
      runner.y = (runner.y + dy + FIELD) % FIELD;
    });
    this.broadcastPatch();
  }
}

export async function serve(transport) {
  const server = new Server({ transport, greet: false });
  server.define("chat", ChatRoom);
  server.define("arena", ArenaRoom);
  await server.listen(0, "127.0.0.1");
}
