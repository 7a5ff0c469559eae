// Runs a game's view.js. docs/games.md describes what that file gets.

import { Cell, watch } from "../../state/cell.js";
import { afterClick, fill, h, loadStyles, svg } from "../../ui/dom.js";
import { addressOf, importFrom } from "../index.js";

/** @import { GameView } from "../../state/views.js" */
/** @import { Input } from "./input.js" */

/**
 * The default export of a view.js, which runs once for each match. The function that it returns
 * runs for each view, and an element or array that this returns replaces the board's content.
 * @typedef {(board: HTMLElement, tools: Tools) => (view: GameView) => unknown} Painter
 */

/**
 * @typedef {object} Tools
 * @property {typeof h} h
 * @property {typeof svg} svg
 * @property {Input["act"]} act
 * @property {Input["steer"]} steer
 * @property {AbortSignal} signal Ends when the board goes.
 */

export class DrawnBoard {
  /** Its shadow root keeps the game's styles and the app's apart. */
  element = h("div", "drawn-board");
  /** False if the game has no view.js, and once that has failed. */
  works = new Cell(false);
  failed = false;
  wantsButtons = false;

  #id;
  #view;
  #input;
  #signal;
  #running = new AbortController();

  /** @param {AbortSignal} signal @param {string} id @param {Cell<GameView | null>} view @param {Input} input */
  constructor(signal, id, view, input) {
    this.#signal = AbortSignal.any([signal, this.#running.signal]);
    this.#id = id;
    this.#view = view;
    this.#input = input;
  }

  async load() {
    const address = addressOf(this.#id, "view.js");
    if (!address) return;
    try {
      const module = await importFrom(this.#id, "view.js");
      this.wantsButtons = Boolean(module.buttons);
      this.#catchStrayErrors(new URL(".", new URL(address, location.href)).href);
      this.works.set(true);
      this.#startOnceShown(module.default);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** A sheet loads only in the document, and a painter may measure its board. @param {Painter} painter */
  #startOnceShown(painter) {
    const root = this.element.attachShadow({ mode: "open" });
    const board = root.appendChild(h("div", "board"));
    const sheets = [import.meta.resolve("./board.css"), addressOf(this.#id, "view.css")];
    Promise.all(sheets.map((href) => href && loadStyles(href, root)))
      .then(() => this.#signal.aborted || this.#start(painter, board))
      .catch((error) => this.#fail(error));
  }

  /** @param {Painter} painter @param {HTMLElement} board */
  #start(painter, board) {
    const signal = this.#signal;
    const { act, steer } = this.#input;
    const draw = painter(board, { h, svg, act, steer, signal });
    watch(signal, [this.#view], () => {
      try {
        const content = this.#view.value && draw(this.#view.value);
        if (content instanceof Node || Array.isArray(content))
          afterClick(() => fill(board, content));
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  /** Those of the game's listeners and timers, which no call of ours leads to. @param {string} folder */
  #catchStrayErrors(folder) {
    const options = { signal: this.#signal };
    const check = (/** @type {unknown} */ place) =>
      String(place).includes(folder) && this.#giveUp();
    addEventListener("error", ({ filename, error }) => check(filename + error?.stack), options);
    addEventListener("unhandledrejection", ({ reason }) => check(reason?.stack), options);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#giveUp();
    reportError(error);
  }

  #giveUp() {
    this.#running.abort();
    this.failed = true;
    this.works.set(false);
  }
}
