// Logging in, staying logged in, and logging out.

import { Disconnected, Refusal } from "../../wire/connection.js";
import { CloseReason, Code, PROTOCOL_VERSION, Status } from "../../wire/events.js";
import { loadGamePages, prepareGames } from "../games/index.js";
import { isGuest, me, refreshMe, role } from "./account.js";
import { Cell } from "./cell.js";
import { loadContacts } from "./contacts.js";
import { door, enterRoom, forgetRoom, outcome, room } from "./room.js";
import { ask, connection, on, send } from "./server.js";
import { recall, remember } from "./storage.js";
import { loadCatalogue } from "./wardrobe.js";
import { loadWorlds } from "./worlds.js";

/**
 * `arriving` leaves the page as it is, and `stopped` waits for the user. `why` is a sentence.
 * @typedef {{stage: "arriving" | "outside" | "inside" | "stopped", why?: string}} Phase
 */
export const phase = new Cell(/** @type {Phase} */ ({ stage: "arriving" }));
/** Why the server is out of reach just now, or nothing. */
export const trouble = new Cell("");

/** @type {(() => Promise<void>)[]} Steps that finish each login, before a screen is chosen. */
export const afterLogin = [];

const OUT_OF_REACH = "The server is restarting, or out of reach.";
const RETRY_MS = 2000;
/** @type {number[]} */
const PASSING = [Status.BUSY, Status.FULL, Status.SERVER_FAULT];

/** This page's own, because another tab may store that of another account. */
let pass = recall("pass");
isGuest.set(pass?.guest ?? false);
/** The notice that explains a removal, which comes just before it. */
let lastWord = "";

export async function askAdmission() {
  await connection.open();
  endDiscardedTickets().catch(() => {});
  return ask("Admission", Code.ROLE);
}

/** @param {string} name */
export function logInAsGuest(name) {
  return logInBy(Code.GUEST_LOGIN, [name], true);
}

/** @param {string} login @param {string} password */
export function logIn(login, password) {
  return logInBy(Code.LOGIN, [login, password], false);
}

/**
 * A guest keeps the account; anyone else gets a new one and is logged in to it.
 * @param {string} login @param {string} password @param {string} code
 */
export async function signUp(login, password, code) {
  const guest = phase.value.stage === "outside" ? null : pass;
  if (!guest) await reconnect();
  const { fields } = await send(Code.REGISTER, login, password, code);
  if (!guest) return logIn(login, password);
  keep({ login: fields[0], ticket: fields[1], guest: false });
  await refreshMe();
}

/** @param {string} old @param {string} password */
export async function changePassword(old, password) {
  await send(Code.CHANGE_PASSWORD, old, password);
  // That voided the ticket, and only a login gives another.
  phase.set({ stage: "arriving" });
  await logIn(me.value.login, password).catch(resume);
}

export async function logOut() {
  if (pass) remember("discarded", [...(recall("discarded") ?? []), pass]);
  keep(null);
  phase.set({ stage: "arriving" });
  // A server that cannot be told drops the connection by itself.
  const told = endDiscardedTickets().then(() => send(Code.LOGOUT));
  await Promise.race([told.catch(() => {}), pause(RETRY_MS)]);
  connection.close();
  forgetRoom();
  trouble.set("");
  phase.set({ stage: "outside" });
}

/** A ticket is remembered until the server has ended it, which may be on a later visit. */
async function endDiscardedTickets() {
  for (const { login, ticket } of recall("discarded") ?? []) {
    await send(Code.END_TICKET, login, ticket);
  }
  remember("discarded", null);
}

export function ownPass() {
  return pass;
}

/** Takes on a login that has come from another world. @param {typeof pass} brought */
export function adopt(brought) {
  keep(brought);
}

/** The tab that replaced this one may have stored a newer ticket. */
export function comeBack() {
  pass = recall("pass") ?? pass;
  return resume();
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Logs in by the stored ticket, for as long as it takes. */
export async function resume() {
  const former = room.value && door.value;
  phase.set({ stage: "arriving" });
  while (pass) {
    try {
      return await logInBy(Code.TICKET_LOGIN, [pass.login, pass.ticket], pass.guest, former);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Disconnected)) throw error;
      if (error instanceof Refusal && !PASSING.includes(error.status)) return turnAway(error);
      if (error instanceof Disconnected && isFinal(error.reason)) return stop(error.reason);
      // The first cause says more than each later failure to connect.
      trouble.set(error instanceof Refusal ? error.sentence : trouble.value || OUT_OF_REACH);
      await pause(RETRY_MS * (0.5 + Math.random()));
    }
  }
  phase.set({ stage: "outside" });
}

/** An old connection may be about to run out of the time that it has for logging in. */
function reconnect() {
  connection.close();
  return connection.open();
}

/**
 * @param {number} code @param {string[]} fields @param {boolean} guest
 * @param {typeof door.value | null} [former] The room that the player was in.
 */
async function logInBy(code, fields, guest, former) {
  await reconnect();
  // The login may bring a kept seat, and its game must hear that described.
  await loadGamePages();
  forgetRoom();
  role.set("player");
  lastWord = "";
  const [login, ticket] = (await send(code, ...fields, PROTOCOL_VERSION)).fields;
  keep({ login, ticket, guest });
  // These are answered after any seat that was kept has been described.
  await Promise.all([refreshMe(), prepareGames(), loadContacts(), loadCatalogue(), loadWorlds()]);
  const lost = former && !room.value && !(await returnTo(former));
  for (const step of afterLogin) await step();
  trouble.set("");
  phase.set({
    stage: "inside",
    why: lost && !outcome.value ? "Your room closed while you were cut off." : "",
  });
}

/** @param {typeof door.value} way */
async function returnTo(way) {
  try {
    await enterRoom(way);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** @param {typeof pass} value */
function keep(value) {
  pass = value;
  remember("pass", value);
  isGuest.set(value?.guest ?? false);
}

/** @param {Refusal} refusal */
function turnAway({ status, sentence }) {
  const stale = status === Status.FORBIDDEN || status === Status.NOT_FOUND;
  // A guest has no other key, and a server that has shut guests out may let them in again.
  if (stale && !pass?.guest) keep(null);
  trouble.set("");
  if (stale) phase.set({ stage: "outside", why: `You could not be logged in again. ${sentence}` });
  else phase.set({ stage: "stopped", why: sentence });
}

/** Coming back unasked from these would evict the other login, or defy a moderator. @param {string} reason */
function isFinal(reason) {
  return reason === CloseReason.REPLACED || reason === CloseReason.KICKED;
}

/** @param {string} reason */
function stop(reason) {
  const detail =
    reason === CloseReason.KICKED ? lastWord : "An account plays in one place at a time.";
  forgetRoom();
  trouble.set("");
  phase.set({ stage: "stopped", why: `${new Disconnected(reason).sentence} ${detail}` });
}

on("Notice", ({ kind, text }) => {
  if (kind === "kicked" || kind === "banned") lastWord = text;
});

connection.onState((state, reason) => {
  if (phase.value.stage !== "inside") return;
  if (state !== "closed") trouble.set(state === "open" ? "" : OUT_OF_REACH);
  else if (isFinal(reason)) stop(reason);
  else {
    trouble.set(trouble.value || new Disconnected(reason).sentence);
    resume();
  }
});
