/** Words that come and go: banners, toasts, refusals, the how-to-play and the question on leaving. */

import { recall, remember } from "../app/state/storage.js";
import { box, button, element } from "./dom.js";

const TOAST_MS = 3500;
const BANNER_MS = 1900;
const MOST_TOASTS = 4;

/** What to do, with keys and by touch. */
const LESSONS = [
  ["Walk", "← →", "Hold ‹ or ›"],
  ["Aim", "↑ ↓", "Drag the dial"],
  ["Fire", "Hold Space", "Hold FIRE"],
];

export class Notices {
  #toasts = element("div", { class: "bt-toasts", role: "log", "aria-label": "Events" });
  #banner = element("div", { class: "bt-banner", role: "status" });
  #refusal = element("div", { class: "bt-refusal", role: "alert", "data-refusal": "" });
  #help = element(
    "section",
    { class: "bt-help", "aria-label": "How to play", "data-help": "", hidden: "" },
    box(
      "lessons",
      ...LESSONS.map(([name = "", keys = "", touch = ""]) =>
        box("lesson", element("b", {}, name), element("kbd", {}, keys), box("touch", touch)),
      ),
    ),
    element(
      "p",
      {},
      "Hold longer for more power, then let go. Mind the wind. Drag the map to look around.",
    ),
    element("p", { class: "bt-keys" }, "1–3 weapons · 4–9 items · Esc cancels · Enter chats"),
    button("close-help", "Got it", () => this.closeHelp(), "Got it"),
  );
  #dialog = element("dialog", { class: "bt-dialog", "aria-label": "Leave the match?" });
  elements = [this.#toasts, this.#banner, this.#help, this.#refusal, this.#dialog];

  /** @param {string} title @param {string} detail @param {"good" | "bad"} tone */
  toast(title, detail, tone) {
    const toast = element("div", { "data-tone": tone }, element("b", {}, title), " ", detail);
    showBriefly(this.#toasts, toast, TOAST_MS);
    if (this.#toasts.children.length > MOST_TOASTS) this.#toasts.firstChild?.remove();
  }

  /** @param {string} title */
  banner(title, detail = "") {
    this.#banner.replaceChildren();
    showBriefly(this.#banner, element("div", {}, element("b", {}, title), detail), BANNER_MS);
  }

  /** @param {string} sentence */
  refuse(sentence) {
    this.#refusal.replaceChildren();
    showBriefly(this.#refusal, element("div", {}, sentence), TOAST_MS);
  }

  announceTurn() {
    if (!recall("taught")) this.#help.hidden = false;
    else if (!this.#banner.firstChild) this.banner("Your turn");
  }

  toggleHelp() {
    if (this.#help.hidden) this.#help.hidden = false;
    else this.closeHelp();
  }

  closeHelp() {
    if (!this.#help.hidden) remember("taught", true);
    this.#help.hidden = true;
  }

  /** @param {() => void} leave */
  confirmDesertion(leave) {
    const dialog = this.#dialog;
    const go = () => {
      dialog.close();
      leave();
    };
    dialog.replaceChildren(
      element("h2", {}, "Leave the match?"),
      element(
        "p",
        {},
        "That is desertion: your mobile is destroyed, you cannot win, and you lose gold.",
      ),
      button("stay", "Keep playing", () => dialog.close(), "Keep playing"),
      button("desert", "Desert", go, "Desert"),
    );
    dialog.showModal();
  }
}

/** @param {Element} parent @param {Element} child @param {number} ms */
function showBriefly(parent, child, ms) {
  parent.append(child);
  setTimeout(() => child.remove(), ms);
}
