// Usage: bun main.mjs PEM_FILE

import { BunWebSockets } from "@colyseus/bun-websockets";

import { serve } from "./rooms.mjs";

// The transport has no option for TLS, so Bun is given it directly.
const pem = Bun.file(process.argv[2]);
const servePlainly = Bun.serve;
let server;
Bun.serve = (options) => {
  server = servePlainly({ ...options, tls: { key: pem, cert: pem } });
  return server;
};
await serve(new BunWebSockets());
console.log(`listening on port ${server.port}`);
