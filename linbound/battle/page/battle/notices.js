/** Words that come and go: banners, toasts, refusals, the how-to-play and the question on leaving. */

import { h } from "/app/ui/dom.js";
import { recall, remember } from "../storage.js";
import { actionButton, box } from "./widgets.js";

const TOAST_MS = 3500;
const BANNER_MS = 1900;
const MOST_TOASTS = 4;

/** What to do, with keys and by touch. */
const LESSONS = [
  ["Walk", "← →", "Hold ‹ or ›"],
  ["Aim", "↑ ↓", "Drag the dial"],
  ["Fire", "Hold Space", "Hold FIRE"],
];

/** What leaving costs, and the words for staying and for going. */
const PARTINGS = {
  desert: [
    "That is desertion: your mobile is destroyed, you cannot win, and you lose gold.",
    "Keep playing",
    "Desert",
  ],
  "give-up": [
    "Your team can still win, but computers do not play on alone. If nobody else is here, leaving ends the match as a loss.",
    "Keep watching",
    "Give up",
  ],
};

export class Notices {
  #toasts = h("div", { className: "bt-toasts", role: "log", ariaLabel: "Events" });
  #banner = h("div", { className: "bt-banner", role: "status" });
  refusal = h("div", { className: "bt-refusal", role: "alert", dataset: { refusal: "" } });
  help = h(
    "section",
    { className: "bt-help", ariaLabel: "How to play", dataset: { help: "" }, hidden: true },
    box(
      "lessons",
      ...LESSONS.map(([name = "", keys = "", touch = ""]) =>
        box("lesson", h("b", {}, name), h("kbd", {}, keys), box("touch", touch)),
      ),
    ),
    h(
      "p",
      {},
      "Hold longer for more power, then let go. Mind the wind.",
      h("span", "bt-keys", "1–3 weapons · 4–9 items · Esc cancels · Enter chats"),
    ),
    actionButton("close-help", "Got it", () => this.closeHelp(), "Got it"),
  );
  #dialog = h("dialog", { className: "bt-dialog", ariaLabel: "Leave the match?" });
  elements = [this.#toasts, this.#banner, this.#dialog];

  /** @param {string} title @param {string} detail @param {"good" | "bad"} tone */
  toast(title, detail, tone) {
    const toast = h("div", { dataset: { tone: tone } }, h("b", {}, title), " ", detail);
    showBriefly(this.#toasts, toast, TOAST_MS);
    if (this.#toasts.children.length > MOST_TOASTS) this.#toasts.firstChild?.remove();
  }

  /** @param {string} title */
  banner(title, detail = "") {
    this.#banner.replaceChildren();
    showBriefly(this.#banner, h("div", {}, h("b", {}, title), detail), BANNER_MS);
  }

  /** @param {string} sentence */
  refuse(sentence) {
    this.refusal.replaceChildren();
    showBriefly(this.refusal, h("div", {}, sentence), TOAST_MS);
  }

  announceTurn() {
    if (!recall("taught")) this.help.hidden = false;
    else if (!this.#banner.firstChild) this.banner("Your turn");
  }

  toggleHelp() {
    if (this.help.hidden) this.help.hidden = false;
    else this.closeHelp();
  }

  closeHelp() {
    if (!this.help.hidden) remember("taught", true);
    this.help.hidden = true;
  }

  /** @param {keyof typeof PARTINGS} parting @param {() => void} leave */
  confirmLeaving(parting, leave) {
    const [cost, stay, verb] = PARTINGS[parting];
    const dialog = this.#dialog;
    const go = () => {
      dialog.close();
      leave();
    };
    dialog.replaceChildren(
      h("h2", {}, "Leave the match?"),
      h("p", {}, cost),
      actionButton("stay", stay, () => dialog.close(), stay),
      actionButton(parting, verb, go, verb),
    );
    dialog.showModal();
  }
}

/** @param {Element} parent @param {Element} child @param {number} ms */
function showBriefly(parent, child, ms) {
  parent.append(child);
  setTimeout(() => child.remove(), ms);
}
