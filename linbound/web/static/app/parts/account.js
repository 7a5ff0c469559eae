// Signing up, changing the password and logging out.

import { isGuest, me } from "../state/account.js";
import { site } from "../state/server.js";
import { askAdmission, changePassword, logOut, ownPass, signUp } from "../state/session.js";
import { leaveFor } from "../state/worlds.js";
import { button, field } from "../ui/controls.js";
import { askFor, confirmThat, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { openDeletion, openExport, openRename } from "./own-account.js";
import { insecureNotice, ownerField, passwordField } from "./passwords.js";

/** @param {string} registration @param {string} [login] @param {string} [code] */
export function signUpFields(registration, login = "", code = "") {
  return [
    field("Name", "login", { autocomplete: "username", defaultValue: login }),
    passwordField("Password", "password", "new"),
    registration === "invitation" && field("Invitation code", "code", { defaultValue: code }),
  ];
}

export function openAccount() {
  const guest = isGuest.value;
  const text = guest
    ? "You are a guest: only this browser can open your account. Sign up to keep it anywhere."
    : "You stay logged in on this browser until you log out.";
  const first = guest
    ? button("Sign up", openSignUp, "button primary")
    : button("Change password", openPasswordChange);
  const options = [
    first,
    button("Change name", openRename),
    button("Download my data", openExport),
    button("Log out", guest ? warnGuest : logOut),
    button("Delete account", openDeletion, "button danger"),
  ];
  openDialog(me.value.login, h("p", {}, text), h("div", "options", options));
}

export async function openSignUp() {
  if (!site.secure) return offerSecureAddress();
  const { registration } = await askAdmission();
  const promise = h("p", "note", "Your level, gold, items and friends stay yours.");
  const fields = [...signUpFields(registration, me.value.login), promise];
  askFor("Sign up", fields, "Create account", async ({ login, password, code = "" }) => {
    await signUp(login.trim(), password, code);
    toast("Your account is ready. You can now log in from anywhere.");
  });
}

function offerSecureAddress() {
  const { https_url: address } = site;
  if (!address) return void openDialog("Sign up", insecureNotice());
  const text = [
    h("p", {}, "A password needs this server's secure address. Your account goes there with you."),
    h("p", "note", "If the browser warns of the certificate, ask the host whether to accept it."),
  ];
  askFor("Sign up", text, "Continue", () => leaveFor(site.name, address, ownPass(), "signup"));
}

function openPasswordChange() {
  if (!site.secure) return void openDialog("Change password", insecureNotice());
  const fields = [
    ownerField(me.value.login),
    passwordField("Present password", "old", "current"),
    passwordField("New password", "password", "new"),
  ];
  askFor("Change password", fields, "Change password", async ({ old, password }) => {
    await changePassword(old, password);
    toast("Your password is changed. Other browsers must log in again.");
  });
}

function warnGuest() {
  const { login, level, gold } = me.value;
  const text = `A guest cannot log in again. You would lose the name ${login}, level ${level}, ${gold} gold, and your items and friends. Sign up first to keep them.`;
  confirmThat("Log out for good?", text, "Log out and lose it all", logOut);
}
