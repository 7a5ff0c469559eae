// Addresses to pass on.

import { site } from "../state/server.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";

/** @param {number} [room] */
export function qrCode(room) {
  const src = room ? `/qr.svg?room=${room}` : "/qr.svg";
  return h("img", { className: "qr", src, alt: "QR code of the link" });
}

/** The address at which others reach this server, with a button to copy it. */
export function shareLink(hash = "") {
  const href = site.share_url + hash;
  const link = h("a", { href, target: "_blank" }, href);
  const copy = async () => {
    getSelection()?.selectAllChildren(link);
    // `navigator.clipboard` is missing over plain HTTP, which is how a LAN is served.
    if (document.execCommand("copy")) toast("The link is copied.");
  };
  return h("div", "share-link", link, button("Copy", copy, "button small"));
}

/** Links to the other games that this server has on. */
export function otherGames() {
  const others = site.games.filter((game) => game !== "linbound");
  const links = others.map((game) => h("a", { href: `/${game}.html` }, game));
  return others.length > 0 && h("p", "other-games", "Also on this server:", links);
}
