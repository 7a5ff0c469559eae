// Renaming, exporting and deleting one's own account, and setting its password by a link.

import { Code } from "../../wire/events.js";
import { isGuest, isMe, me } from "../state/account.js";
import { linkTo } from "../state/route.js";
import { connection, list, send, site } from "../state/server.js";
import { deleteOwnAccount, rename, setPasswordByLink } from "../state/session.js";
import { field, form, submit } from "../ui/controls.js";
import { askFor, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { insecureNotice, ownerField, passwordField } from "./passwords.js";

/** A device may have been left logged in. A guest has no password. */
function proof() {
  return !isGuest.value && passwordField("Your password", "password", "current");
}

export function openRename() {
  const text = "You can do this once a week. Your ratings, items and friends stay yours.";
  const fields = [field("New name", "login"), proof(), h("p", "note", text)];
  askFor("Change name", fields, "Change name", async ({ login, password = "" }) => {
    await rename(login.trim(), password);
    toast(`You are now ${me.value.login}.`);
  });
}

export function openExport() {
  const text = h("p", {}, "You get a file of what this server has stored about you.");
  askFor("Download my data", [text, proof()], "Download", async ({ password = "" }) =>
    saveExport(me.value.login, await list("ExportPiece", Code.EXPORT_OWN_ACCOUNT, password)),
  );
}

/** @param {string} login @param {import("../../wire/events.js").ExportPiece[]} pieces */
export function saveExport(login, pieces) {
  const text = atob(pieces.map(({ piece }) => piece).join(""));
  const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/json" }));
  h("a", { href, download: `${login}.json` }).click();
  URL.revokeObjectURL(href);
}

export function openDeletion() {
  const fields = [
    h("p", {}, "Your name, ratings, items and friends go for good. Nobody can bring them back."),
    field("Your name, to confirm", "login"),
    proof(),
  ];
  /** @param {Record<string, string>} values */
  const act = ({ login, password = "" }) => deleteOwnAccount(login.trim(), password);
  askFor("Delete your account?", fields, "Delete", act, "button danger");
}

/** Whose link it is. One that no longer works is refused. @param {string} secret */
async function ownerOf(secret) {
  await connection.open();
  return (await send(Code.USE_PASSWORD_LINK, secret)).fields[0];
}

/** @param {string} login */
function newPasswordFields(login) {
  return [
    h("p", {}, "Choose a new password for ", h("b", {}, h("bdi", {}, login)), "."),
    ownerField(login),
    passwordField("New password", "password", "new"),
  ];
}

/** For one who opens a password link while logged out. @param {string} secret */
export async function passwordLinkForm(secret) {
  if (!site.secure) return insecureNotice();
  const login = await ownerOf(secret);
  return form(
    "stack",
    ({ password }) => setPasswordByLink(secret, login, password),
    newPasswordFields(login),
    submit("Set password", "button primary large"),
  );
}

/** For one who is logged in, perhaps as a guest that must not be lost. @param {string} secret */
export async function openPasswordLink(secret) {
  const title = "Password link";
  if (!site.secure) return openDialog(title, insecureNotice(linkTo("password", secret)));
  const login = await ownerOf(secret);
  askFor(title, newPasswordFields(login), "Set password", async ({ password }) => {
    await setPasswordByLink(secret, login, password);
    const advice = isMe(login) ? "" : " Log out to log in with it.";
    toast(`${login} has a new password.${advice}`, "notice");
  });
}
