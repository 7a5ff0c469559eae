// The first page: play as a guest, log in or sign up.

import { Refusal } from "../../wire/connection.js";
import { Status } from "../../wire/events.js";
import { addressOf, currentGameId, loadCover } from "../games/index.js";
import { signUpFields } from "../parts/account.js";
import { passwordLinkForm } from "../parts/own-account.js";
import { insecureNotice, passwordField } from "../parts/passwords.js";
import { playComputer } from "../parts/quick-play.js";
import { otherGames } from "../parts/sharing.js";
import { otherWorlds } from "../parts/travel.js";
import { isGuest } from "../state/account.js";
import { goHome, route } from "../state/route.js";
import { site } from "../state/server.js";
import { askAdmission, comeBack, logIn, logInAsGuest, logOut, signUp } from "../state/session.js";
import { button, field, form, panel, submit, tabs } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { attempt, sentenceFor } from "../ui/toasts.js";

/** @import { Admission } from "../../wire/events.js" */
/** @import { Child } from "../ui/dom.js" */

const BIG = "button primary large";

/** @param {AbortSignal} signal @param {string} why Why the player is here and not inside. */
export function entrance(signal, why) {
  const card = panel("stack", h("p", "note", "Connecting…"));
  const load = async () => {
    try {
      const admission = await askAdmission();
      if (signal.aborted) return;
      if (route.value.name === "password") await offerPasswordLink(card, admission);
      else offer(card, admission, firstWay(admission, why), why);
    } catch (error) {
      const sentence = h("p", { role: "alert" }, sentenceFor(error));
      fill(card, sentence, button("Try again", load, BIG));
    }
  };
  load();
  // A link may be pasted into a tab that shows this page, which then does not load anew.
  const follow = () => route.value.argument && load();
  addEventListener("hashchange", follow, { signal });
  return outdoors(card);
}

/** @param {HTMLElement} card @param {Admission} admission */
async function offerPasswordLink(card, admission) {
  try {
    fill(card, await passwordLinkForm(route.value.argument));
    /** @type {HTMLElement | null} */ (card.querySelector("[type=password]"))?.focus();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === Status.NOT_FOUND)) throw error;
    goHome();
    offer(card, admission, "login", error.sentence);
  }
}

/** @param {Admission} admission @param {string} why */
function firstWay({ guests, registration }, why) {
  if (invitationCode() && registration !== "closed") return "signup";
  return guests && !why ? "guest" : "login";
}

function invitationCode() {
  return route.value.name === "invitation" ? route.value.argument : "";
}

/** The page of a session that must not come back by itself. @param {string} why */
export function stopped(why) {
  return outdoors(
    panel(
      "stack",
      h("h2", {}, "Disconnected"),
      h("p", { role: "alert" }, why),
      button("Play here again", comeBack, BIG),
      !isGuest.value && button("Log out", logOut),
    ),
  );
}

/** @param {Child} card */
function outdoors(card) {
  const logo = h("h1", {}, h("img", { src: "/app/art/logo.svg", alt: "LinBound" }));
  const backdrop = h("div", "backdrop");
  loadCover().then((cover) => fill(backdrop, cover?.()), reportError);
  return h("main", "entrance", backdrop, logo, card, otherWorlds(), otherGames());
}

/** @param {HTMLElement} card @param {Admission} admission @param {string} way */
function offer(card, admission, way, why = "") {
  const ways = {
    ...(admission.guests && { guest: "Guest" }),
    login: "Log in",
    ...(admission.registration !== "closed" && { signup: "Sign up" }),
  };
  fill(
    card,
    h("p", "welcome", greeting()),
    why && h("p", { className: "callout", role: "alert" }, why),
    tabs("How to enter", ways, way, (chosen) => offer(card, admission, chosen)),
    way === "guest" ? guestForm() : site.secure ? accountForm(way, admission) : insecureNotice(),
  );
  card.querySelector("input")?.focus();
}

function greeting() {
  const { name, argument } = route.value;
  if ((name === "room" || name === "watch") && Number(argument))
    return `You are invited to room ${Number(argument)}.`;
  if (invitationCode()) return ["You are invited to ", h("b", {}, site.name)];
  if (name === "replay") return "A replay is waiting for you.";
  return ["Welcome to ", h("b", {}, site.name)];
}

function guestForm() {
  /** @param {Record<string, string>} values */
  const enter = async ({ name, submitter }) => {
    await logInAsGuest(name.trim());
    if (submitter === "computer") await attempt(playComputer);
  };
  return form(
    "stack",
    enter,
    field("Your name", "name", { autocomplete: "username", enterKeyHint: "go" }),
    submit("Play", BIG),
    addressOf(currentGameId(), "game.js") &&
      !route.value.name &&
      submit("Battle a computer right now", "button", "computer"),
  );
}

/** @param {string} way @param {Admission} admission */
function accountForm(way, { registration }) {
  if (way === "signup") {
    return form(
      "stack",
      ({ login, password, code = "" }) => signUp(login.trim(), password, code),
      signUpFields(registration, "", invitationCode()),
      submit("Create account", BIG),
    );
  }
  return form(
    "stack",
    ({ login, password }) => logIn(login.trim(), password),
    field("Name", "login", { autocomplete: "username" }),
    passwordField("Password", "password", "current"),
    submit("Enter", BIG),
  );
}
