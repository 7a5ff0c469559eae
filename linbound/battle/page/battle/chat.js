/** The last few lines of chat over the field, and the line to type in. */

import { h } from "/app/ui/dom.js";
import { box } from "./widgets.js";

/** @import { Composer } from "/app/parts/composer.js" */

const MOST_LINES = 40;

export class Chat {
  #log = h("div", { className: "bt-lines", role: "log", ariaLabel: "Chat", dataset: { chat: "" } });
  element = box("chat", this.#log);
  #composer;

  /** @param {Composer} [composer] Without one, there is only reading. */
  constructor(composer) {
    this.#composer = composer;
    if (!composer) return;
    composer.element.hidden = true;
    composer.element.addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.#open(false),
    );
    composer.onDone = () => composer.input.value || this.#open(false);
    this.element.append(composer.element);
  }

  toggle() {
    this.#open(!this.element.classList.contains("bt-open"));
  }

  /** @param {boolean} open */
  #open(open) {
    if (!this.#composer) return;
    this.#composer.element.hidden = !open;
    this.element.classList.toggle("bt-open", open);
    if (open) this.#composer.input.focus();
    else this.#composer.input.blur();
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** @param {string} author @param {string} text @param {string} scope @param {string} team */
  add(author, text, scope, team) {
    const label = scope && scope !== "Room" ? [h("i", {}, scope), " "] : [];
    const name = h("b", { dataset: { team: team } }, h("bdi", {}, author));
    this.#log.append(h("p", {}, ...label, name, " ", h("bdi", {}, text)));
    if (this.#log.children.length > MOST_LINES) this.#log.firstChild?.remove();
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
