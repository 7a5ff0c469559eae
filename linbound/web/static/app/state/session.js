// Logging in, staying logged in, and logging out.

import { Disconnected, Refusal } from "../../wire/connection.js";
import { CloseReason, Code, PROTOCOL_VERSION, Status } from "../../wire/events.js";
import { loadGamePages, prepareGames } from "../games/index.js";
import { isGuest, isMe, me, refreshMe, role } from "./account.js";
import { Cell, watch } from "./cell.js";
import { loadContacts } from "./contacts.js";
import { door, enterRoom, forgetRoom, outcome, room } from "./room.js";
import { goHome } from "./route.js";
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
/** @type {string[] | null} The login and password of a change that is under way. */
let newSecrets = null;

export async function askAdmission() {
  await connection.open();
  endDiscardedTickets().catch(() => {});
  return ask("Admission", Code.ROLE);
}

/** @param {string} name */
export async function logInAsGuest(name) {
  yieldToOtherTab();
  await logInBy(Code.GUEST_LOGIN, [name], true);
}

/** @param {string} login @param {string} password */
export async function logIn(login, password) {
  yieldToOtherTab();
  await logInBy(Code.LOGIN, [login, password], false);
}

/** A browser holds one account. Another would take the place of what may be a guest's only key. */
function yieldToOtherTab() {
  const stored = recall("pass");
  if (!stored || stored.ticket === pass?.ticket) return;
  pass = stored;
  isGuest.set(stored.guest);
  const why = `This browser already plays as ${stored.login}, in another tab.`;
  phase.set({ stage: "stopped", why });
  throw new Refusal(Status.INVALID, why);
}

/**
 * A guest keeps the account; anyone else gets a new one and is logged in to it.
 * @param {string} login @param {string} password @param {string} code
 */
export function signUp(login, password, code) {
  if (phase.value.stage === "outside") return register(login, password, code);
  return setPassword(login, password, "Your account was not made", async () => {
    const { fields } = await send(Code.REGISTER, login, password, code);
    keep({ login: fields[0], ticket: fields[1], guest: false });
    await refreshMe();
  });
}

/** If the answer is lost, the login tells. @param {string} login @param {string} password @param {string} code */
async function register(login, password, code) {
  yieldToOtherTab();
  await reconnect();
  await send(Code.REGISTER, login, password, code).catch((error) => {
    if (!leavesDoubt(error)) throw error;
  });
  for (;;) {
    try {
      return await logIn(login, password);
    } catch (error) {
      if (isStale(error)) throw notReceived("Your account was not made");
      if (!(error instanceof Disconnected)) throw error;
      trouble.set(OUT_OF_REACH);
      await pause(RETRY_MS);
      if (phase.value.stage !== "outside") return;
    } finally {
      trouble.set("");
    }
  }
}

/** @param {string} old @param {string} password */
export function changePassword(old, password) {
  const { login } = me.value;
  return setPassword(login, password, "Your password was not changed", async () => {
    await send(Code.CHANGE_PASSWORD, old, password);
    // That voided the ticket, and only a login gives another.
    phase.set({ stage: "arriving" });
    await logInBy(Code.LOGIN, [login, password], false).catch(resume);
  });
}

/**
 * Logs in with the new password too, unless the page plays as someone else.
 * @param {string} secret @param {string} login @param {string} password
 */
export async function setPasswordByLink(secret, login, password) {
  const isOutside = phase.value.stage === "outside";
  if (isOutside) await reconnect();
  await send(Code.USE_PASSWORD_LINK, secret, password);
  goHome();
  if (isOutside) return logIn(login, password);
  if (!isMe(login)) return;
  phase.set({ stage: "arriving" });
  await logInBy(Code.LOGIN, [login, password], false).catch(resume);
}

/** The ticket stays good, under either name. @param {string} login @param {string} password */
export function rename(login, password) {
  const old = me.value.login;
  const request = async () => {
    const { fields } = await send(Code.RENAME, login, password);
    keep(pass && { ...pass, login: fields[0] });
    await refreshMe();
  };
  return makeSure(request, () => {
    if (isMe(old)) throw notReceived("Your name was not changed");
  });
}

/** @param {string} login @param {string} password */
export async function deleteOwnAccount(login, password) {
  await send(Code.DELETE_OWN_ACCOUNT, login, password);
  keep(null);
  phase.set({ stage: "arriving" });
  connection.close();
  phase.set({ stage: "outside", why: "Your account has been deleted." });
}

/**
 * A new password ends the ticket. So if the answer is lost, only that password may let us back in.
 * @param {string} login @param {string} password
 * @param {string} failure What to say if nothing has changed. @param {() => Promise<void>} request
 */
async function setPassword(login, password, failure, request) {
  const before = pass?.ticket;
  newSecrets = [login, password];
  try {
    await makeSure(request, () => {
      if (pass?.ticket === before) throw notReceived(failure);
    });
  } finally {
    newSecrets = null;
  }
}

/**
 * If a request's answer is lost, waits for the next login and lets `findOut` decide how it ended.
 * @param {() => Promise<unknown>} request @param {() => unknown} findOut
 */
export async function makeSure(request, findOut) {
  try {
    await request();
  } catch (error) {
    if (!leavesDoubt(error)) throw error;
    for (;;) {
      await arrival();
      if (phase.value.stage !== "inside") throw error;
      try {
        await findOut();
        return;
      } catch (again) {
        if (!(again instanceof Disconnected)) throw again;
      }
    }
  }
}

/** @param {string} failure */
export function notReceived(failure) {
  return new Refusal(Status.BUSY, `${failure}, because that did not get through. Try again.`);
}

/** @param {unknown} error */
function leavesDoubt(error) {
  const isFault = error instanceof Refusal && error.status === Status.SERVER_FAULT;
  return isFault || error instanceof Disconnected;
}

/** Whether a login was refused for its name or its secret. @param {unknown} error */
function isStale(error) {
  const status = error instanceof Refusal && error.status;
  return status === Status.FORBIDDEN || status === Status.NOT_FOUND;
}

/** Resolves when the page is not between logins. @returns {Promise<void>} */
function arrival() {
  const done = new AbortController();
  return new Promise((resolve) =>
    watch(done.signal, [phase], () => {
      if (phase.value.stage === "arriving") return;
      done.abort();
      resolve();
    }),
  );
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
      const { login, ticket, guest } = pass;
      return await logInBy(Code.TICKET_LOGIN, [login, ticket], guest, former).catch((error) => {
        if (!(newSecrets && isStale(error))) throw error;
        return logInBy(Code.LOGIN, newSecrets, false, former);
      });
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

/** What another tab has stored since is left as it is. @param {typeof pass} value */
function keep(value) {
  const stored = recall("pass");
  if (!stored || stored.ticket === pass?.ticket) remember("pass", value);
  pass = value;
  isGuest.set(value?.guest ?? false);
}

/** @param {Refusal} refusal */
function turnAway(refusal) {
  const [stale, { sentence }] = [isStale(refusal), refusal];
  const advice = pass?.guest ? " If you have signed up, use your password." : "";
  const why = `${pass?.login} could not be logged in again. ${sentence}${advice}`;
  // A guest has no other key, and a server that has shut guests out may let them in again.
  if (stale && !pass?.guest) keep(null);
  trouble.set("");
  if (stale) phase.set({ stage: "outside", why });
  else phase.set({ stage: "stopped", why: sentence });
}

/** Coming back unasked from these would evict the other login, or defy a moderator. @param {string} reason */
function isFinal(reason) {
  return reason === CloseReason.REPLACED || reason === CloseReason.KICKED;
}

/** @param {string} reason */
function stop(reason) {
  const { sentence } = new Disconnected(reason);
  const why =
    reason === CloseReason.KICKED
      ? lastWord || sentence
      : `${sentence} An account plays in one place at a time.`;
  forgetRoom();
  trouble.set("");
  phase.set({ stage: "stopped", why });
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
