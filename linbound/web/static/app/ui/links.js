// An address to pass on.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { toast } from "./toasts.js";

/** @param {string} href */
export function copyableLink(href) {
  const link = h("a", { href, target: "_blank" }, href);
  const copy = async () => {
    getSelection()?.selectAllChildren(link);
    // `navigator.clipboard` is missing over plain HTTP, which is how a LAN is served.
    if (document.execCommand("copy")) toast("The link is copied.");
  };
  return h("div", "share-link", link, button("Copy", copy, "button small"));
}
