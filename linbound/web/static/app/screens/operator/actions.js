// What moderators and admins can do, each with the dialog that asks for its particulars.

import { Code } from "../../../wire/events.js";
import { saveExport } from "../../parts/own-account.js";
import { list, send } from "../../state/server.js";
import { field, picker } from "../../ui/controls.js";
import { askFor, closeDialog, confirmThat } from "../../ui/dialogs.js";
import { h } from "../../ui/dom.js";
import { toast } from "../../ui/toasts.js";
import { DAY, titled } from "../../ui/words.js";
import { acted } from "./listing.js";

/** @import { Field } from "../../../wire/envelope.js" */
/** @typedef {{kind: string, target: string}} Target The kind is `account` or `address`. */

const MEASURES = {
  ban: { code: Code.BAN, done: "banned" },
  mute: { code: Code.MUTE, done: "muted" },
};
const TERMS = {
  "An hour": 3600,
  "A day": DAY,
  "A week": 7 * DAY,
  "30 days": 30 * DAY,
  "For good": 0,
};
const ANNOUNCEMENT_TERMS = {
  "No, only now": 0,
  "For a day": DAY,
  "For a week": 7 * DAY,
  "For 30 days": 30 * DAY,
};
const KINDS = {
  "A person": "person",
  "A program, off the boards": "off",
  "A program, on the boards": "on",
};
const ROLES = { Player: "player", Moderator: "moderator", Admin: "admin" };

/** @param {string} done Said once the server has agreed. @param {number} code @param {Field[]} fields */
export async function act(done, code, ...fields) {
  await send(code, ...fields);
  if (done) toast(done);
  acted.changed();
}

const reasonField = () => field("Reason, which they are told", "reason", { spellcheck: true });
const passwordField = () =>
  field("Password", "password", { type: "password", autocomplete: "new-password" });

/** @param {Target} whom */
export function kick({ kind, target }) {
  askFor(`Kick ${target}`, reasonField(), "Kick", ({ reason }) =>
    act(`${target} is off the server, and may come back.`, Code.DISCONNECT, kind, target, reason),
  );
}

/** @param {keyof typeof MEASURES} measure @param {Target} whom @param {boolean} replaces */
export function impose(measure, { kind, target }, replaces) {
  const { code, done } = MEASURES[measure];
  const fields = [
    reasonField(),
    picker("How long", "seconds", TERMS),
    replaces && h("p", "note", `This replaces the ${measure} that is in force, even a longer one.`),
  ];
  askFor(`${titled(measure)} ${target}`, fields, titled(measure), ({ seconds, reason }) =>
    act(`${target} is ${done}.`, code, kind, target, seconds, reason, replaces),
  );
}

/** @param {Target & {measure: string}} sanction */
export function lift({ measure, kind, target }) {
  const fields = field("Note for the audit log", "note", { required: false, spellcheck: true });
  askFor(`Un${measure} ${target}`, fields, `Un${measure}`, ({ note }) =>
    act(`The ${measure} on ${target} is lifted.`, Code.UNBAN, measure, kind, target, note),
  );
}

/** @param {string} login @param {string} present */
export function grant(login, present) {
  const warning = h("p", "note", "Only the host can take an admin's role away.");
  askFor(
    `Role of ${login}`,
    [picker("Role", "role", ROLES, present), warning],
    "Set role",
    ({ role }) => act(`${login} now has the role ${role}.`, Code.ROLE, login, role),
  );
}

/** @param {string} login */
export async function markProgram(login) {
  const found = await list("AccountInfo", Code.ACCOUNTS, login);
  const { program, onBoards } = found.find((each) => each.login === login) ?? {};
  const present = program ? (onBoards ? "on" : "off") : "person";
  askFor(`Who plays as ${login}`, picker("It is", "kind", KINDS, present), "Mark", ({ kind }) =>
    act(`${login} is marked.`, Code.MARK_PROGRAM, kind !== "person", login, kind === "on"),
  );
}

/** @param {string} login */
export function resetPassword(login) {
  const fields = [passwordField(), h("p", "note", "They are logged out everywhere.")];
  askFor(`New password for ${login}`, fields, "Reset password", ({ password }) =>
    act(`${login} has a new password.`, Code.ADMINISTER, "reset-password", login, password),
  );
}

/** @param {string} login */
export async function exportAccount(login) {
  saveExport(login, await list("ExportPiece", Code.ADMINISTER, "export", login));
  closeDialog();
  acted.changed();
}

/** @param {string} login */
export function deleteAccount(login) {
  const text = "The account and all its progress go for good, and its name is freed.";
  confirmThat(`Delete ${login}?`, text, "Delete", () =>
    act(`${login} is deleted.`, Code.ADMINISTER, "delete", login),
  );
}

export function addUser() {
  askFor("Add a user", [field("Name", "name"), passwordField()], "Add", ({ name, password }) =>
    act(`${name.trim()} can log in now.`, Code.ADMINISTER, "add-user", name.trim(), password),
  );
}

// The next two come back as notices to everyone, so they need no toast of their own.

export function announce() {
  const fields = [
    field("Notice to everyone online", "text", { spellcheck: true }),
    picker("Show it to those who log in later", "seconds", ANNOUNCEMENT_TERMS),
  ];
  askFor("Announce", fields, "Announce", ({ text, seconds }) =>
    act("", Code.NOTICE, text, seconds),
  );
}

export function drain() {
  const text =
    "No new match can start, and the server stops when the last ends. Only the host can then start it again.";
  confirmThat("Drain the server?", text, "Drain", () => act("", Code.ADMINISTER, "drain"));
}

export function cancelDrain() {
  return act("", Code.ADMINISTER, "cancel-drain");
}
