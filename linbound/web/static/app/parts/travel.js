// Leaving for another world, and arriving from one.

import { match } from "../state/room.js";
import { goHome } from "../state/route.js";
import { connection } from "../state/server.js";
import { adopt, ownPass, phase, resume } from "../state/session.js";
import { collectPass, hasPage, isHere, leaveFor, loadWorlds, worlds } from "../state/worlds.js";
import { button } from "../ui/controls.js";
import { confirmThat } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";

/** @param {string} name @param {number} [room] A room to enter there. */
export async function goToWorld(name, room) {
  if (match.value) return toast("Finish this match before you go to another world.", "bad");
  await connection.open();
  await loadWorlds();
  const world = worlds.value.find((each) => each.name === name);
  if (!world || !hasPage(world)) return toast(`${name} cannot be reached from here.`, "bad");
  // At the entrance any ticket that is kept has just been turned down.
  const pass = phase.value.stage === "outside" ? null : ownPass();
  return leaveFor(name, `${world.url}/`, pass, room ? `room=${room}` : "");
}

/** Anyone can make such a link, so it never replaces another account's ticket unasked. */
export async function arrive() {
  const [kept, brought] = [ownPass(), await collectPass()];
  if (!brought) return;
  const isSame = kept?.login === brought.login || kept?.ticket === brought.ticket;
  if (!kept || isSame) return adopt(brought);
  const loss = kept.guest ? " A guest cannot log in again." : "";
  const text = `This page would forget ${kept.login}.${loss}`;
  // The rest of the link is meant for the account that came with it.
  const { hash } = location;
  goHome();
  confirmThat(`Play as ${brought.login}?`, text, "Change account", () => {
    adopt(brought);
    resume();
    location.replace(hash || "#");
  });
}

/** For those who are outside, perhaps because this world is full or not for their level. */
export function otherWorlds() {
  const element = h("nav", { className: "other-worlds", ariaLabel: "Other worlds" });
  const offer = () => {
    const others = worlds.value.filter((world) => hasPage(world) && !isHere(world));
    const ways = others.map(({ name }) => button(name, () => goToWorld(name), "button small"));
    fill(element, ways.length > 0 && [h("span", {}, "Other worlds:"), ways]);
  };
  // The page round it says when the server is out of reach.
  connection
    .open()
    .then(loadWorlds)
    .then(offer, () => {});
  return element;
}
