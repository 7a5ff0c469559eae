// The address after the #: a screen's name and perhaps one argument, as in `#profile=ann`.

import { Cell } from "./cell.js";

function read() {
  const [[name, argument] = ["", ""]] = new URLSearchParams(location.hash.slice(1));
  return { name, argument };
}

export const route = new Cell(read());

/** @param {string} name @param {string | number} [argument] */
export function linkTo(name, argument = "") {
  return argument === "" ? `#${name}` : `#${name}=${encodeURIComponent(argument)}`;
}

/** Shows the lobby or the room, and leaves no trace of the present address in the history. */
export function goHome() {
  if (!location.hash) return;
  history.replaceState(null, "", location.pathname + location.search);
  route.set(read());
}

addEventListener("hashchange", () => route.set(read()));
