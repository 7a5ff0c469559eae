// Addresses to pass on.

import { role } from "../state/account.js";
import { linkTo } from "../state/route.js";
import { site } from "../state/server.js";
import { askAdmission } from "../state/session.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { copyableLink } from "../ui/links.js";
import { makeInvitation } from "./secret-links.js";

/** The way in for a friend, and what else this server asks of one. @param {number} [room] */
export async function invitationLink(room) {
  const { guests, registration } = await askAdmission();
  const link = shareLink(room ? linkTo("room", room) : "");
  if (guests || registration === "open") {
    const step = guests ? "type a name" : "sign up";
    const text = `They scan this code or open the link, ${step}, and are in. There is nothing to install.`;
    return { picture: qrCode(room), ways: [h("p", "note", text), link] };
  }
  const mayInvite = registration === "invitation" && role.value !== "player";
  const need =
    registration === "invitation"
      ? `A newcomer needs an invitation${mayInvite ? "" : " from a moderator"}.`
      : "This server takes no new players.";
  const ways = [
    h("p", "note", need, room && " Friends who have an account can use this link."),
    room ? link : null,
    mayInvite && button("Make an invitation", makeInvitation),
  ];
  return { picture: null, ways };
}

/** @param {number} [room] */
function qrCode(room) {
  const src = room ? `/qr.svg?room=${room}` : "/qr.svg";
  return h("img", { className: "qr", src, alt: "QR code of the link" });
}

/** The address at which others reach this server, with a button to copy it. */
export function shareLink(hash = "") {
  return copyableLink(site.share_url + hash);
}

/** Links to the other games that this server has on. */
export function otherGames() {
  const others = site.games.filter((game) => game !== "linbound");
  const links = others.map((game) => h("a", { href: `/${game}.html` }, game));
  return others.length > 0 && h("p", "other-games", "Also on this server:", links);
}
