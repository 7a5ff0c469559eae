// The frame round every screen: the menu, the player's badge, and the chat and friends at the side.

import { portrait } from "../art/avatar.js";
import { icon } from "../art/icons.js";
import { mayOpen, SCREENS } from "../screens/index.js";
import { me, role } from "../state/account.js";
import { Cell, watch } from "../state/cell.js";
import { onLine } from "../state/chat.js";
import { contacts, contactsWho } from "../state/contacts.js";
import { room } from "../state/room.js";
import { linkTo } from "../state/route.js";
import { wornBy } from "../state/wardrobe.js";
import { worlds } from "../state/worlds.js";
import { button, choice, gold } from "../ui/controls.js";
import { fill, h, live } from "../ui/dom.js";
import { openAccount } from "./account.js";
import { chatPanel } from "./chat.js";
import { friendsPanel } from "./friends.js";

/** @import { Screen } from "../screens/index.js" */

export class Shell {
  #main = h("main", { tabIndex: -1 });
  #screen = new Cell(/** @type {Screen | null} */ (null));
  #tab = new Cell("chat");
  /** On a narrow window the side covers the screen, and only while this is set. */
  #drawerOpen = new Cell(false);
  #unread = new Cell(false);

  /** @param {AbortSignal} signal Ends when the player logs out. */
  constructor(signal) {
    const logo = h("img", { src: "/app/art/logo.svg", alt: "LinBound" });
    const sources = [this.#screen, this.#drawerOpen, this.#unread, role, room, worlds];
    const top = h(
      "header",
      "top",
      h("a", { className: "logo", href: "#" }, logo),
      live(signal, sources, h("nav"), () => this.#menu()),
      live(signal, [me], h("div", "wallet"), wallet),
    );
    this.element = h("div", "shell", top, this.#main, this.#side(signal));
    watch(signal, [this.#drawerOpen], () => {
      this.element.classList.toggle("drawer-open", this.#drawerOpen.value);
    });
    const chatIsSeen = () => Boolean(this.element.querySelector(".chat")?.clientHeight);
    watch(signal, [this.#drawerOpen, this.#tab, this.#screen], () => {
      if (chatIsSeen()) this.#unread.set(false);
    });
    onLine(signal, () => this.#unread.set(!chatIsSeen()));
  }

  /** @param {Screen} screen @param {HTMLElement} content */
  show(screen, content) {
    this.#screen.set(screen);
    this.#drawerOpen.set(false);
    this.element.classList.toggle("filled", Boolean(screen.fillsWindow));
    this.#main.replaceChildren(content);
    this.#main.scrollTop = 0;
    const isTyping = document.activeElement instanceof HTMLInputElement;
    if (screen.fillsWindow || !isTyping) this.#main.focus({ preventScroll: true });
  }

  #menu() {
    const open = this.#drawerOpen;
    const current = Object.values(SCREENS).find((screen) => screen === this.#screen.value);
    /** @param {string} href @param {Screen | undefined} screen @param {Node} picture @param {string} title */
    const entry = (href, screen, picture, title) => {
      const ariaCurrent = screen === current && !open.value ? "page" : null;
      return h("a", { href, ariaCurrent, onclick: () => open.set(false) }, picture, title);
    };
    const screens = Object.entries(SCREENS).map(
      ([name, screen]) =>
        screen.icon &&
        mayOpen(screen) &&
        (screen.isOffered?.() ?? true) &&
        entry(linkTo(name), screen, icon(screen.icon), screen.label ?? screen.title),
    );
    const drawer = button([icon("chat"), "Chat"], () => open.set(!open.value), {
      className: this.#unread.value ? "drawer unread" : "drawer",
      ariaExpanded: String(open.value),
    });
    return [entry("#", undefined, icon("play"), room.value ? "Room" : "Play"), screens, drawer];
  }

  /** @param {AbortSignal} signal */
  #side(signal) {
    const tab = this.#tab;
    const reveal = () => {
      tab.set("chat");
      this.#drawerOpen.set(true);
    };
    const panels = { chat: chatPanel(signal, reveal), friends: friendsPanel(signal) };
    const strip = h("div", "tabs");
    watch(signal, [tab, contacts, this.#unread], () => {
      const waiting = contactsWho("incoming").length;
      const friends = ["Friends", waiting > 0 && h("span", "count", waiting)];
      fill(
        strip,
        choice(
          ["Chat", this.#unread.value && h("i", "dot")],
          tab.value === "chat",
          () => tab.set("chat"),
          {},
        ),
        choice(friends, tab.value === "friends", () => tab.set("friends"), {}),
      );
      for (const [name, panel] of Object.entries(panels)) panel.hidden = name !== tab.value;
    });
    return h("aside", "panel side", strip, Object.values(panels));
  }
}

function wallet() {
  const { login, level } = me.value;
  const name = h("span", "who", h("b", {}, login), h("small", {}, `Level ${level}`));
  const face = portrait(login, 36, wornBy(me.value));
  const properties = { className: "badge", ariaLabel: `Account of ${login}` };
  return [gold(me.value.gold), button([face, name], openAccount, properties)];
}
