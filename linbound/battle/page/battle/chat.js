/** The last few lines of chat over the field, and the line to type in. */

import { h } from "/app/ui/dom.js";
import { actionButton, box } from "./widgets.js";

/** @import { Scope } from "./options.js" */

const MOST_LINES = 40;

export class Chat {
  #log = h("div", { className: "bt-lines", role: "log", ariaLabel: "Chat", dataset: { chat: "" } });
  #input = h("input", {
    ariaLabel: "Message",
    placeholder: "Say something",
    autocomplete: "off",
    enterKeyHint: "send",
  });
  #scope = h(
    "select",
    { ariaLabel: "Who hears" },
    h("option", { value: "room" }, "Room"),
    h("option", { value: "team" }, "Team"),
  );
  #form = h("form", { hidden: true }, this.#scope, this.#input);
  element = box("chat", this.#log, this.#form);

  /** @param {boolean} hasTeam @param {(text: string, scope: Scope) => Promise<boolean>} send */
  constructor(hasTeam, send) {
    this.#scope.hidden = !hasTeam;
    this.#form.append(actionButton("send", "Send", () => this.#form.requestSubmit(), "Send"));
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = this.#input.value.trim();
      this.#input.value = "";
      this.toggle();
      const sent = !text || (await send(text, this.#scope.value === "team" ? "team" : "room"));
      if (!sent) this.#input.value ||= text;
    });
    this.#form.addEventListener("keydown", (event) => event.key === "Escape" && this.toggle());
  }

  toggle() {
    this.#form.hidden = !this.#form.hidden;
    this.element.classList.toggle("bt-open", !this.#form.hidden);
    if (this.#form.hidden) this.#input.blur();
    else this.#input.focus();
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @param {string} author @param {string} text @param {string} scope @param {string} team */
  add(author, text, scope, team) {
    const label = scope && scope !== "room" ? [h("i", {}, scope), " "] : [];
    const name = h("b", { dataset: { team: team } }, h("bdi", {}, author));
    this.#log.append(h("p", {}, ...label, name, " ", h("bdi", {}, text)));
    if (this.#log.children.length > MOST_LINES) this.#log.firstChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
