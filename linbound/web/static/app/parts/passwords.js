// The fields in which passwords are typed.

import { icon } from "../art/icons.js";
import { site } from "../state/server.js";
import { field } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** Stands in for every password field where the network could read one. */
export function insecureNotice(hash = location.hash) {
  const { https_url: address } = site;
  const way = address
    ? h("a", { href: address + hash }, "Open the secure address")
    : "Ask the host to turn on HTTPS.";
  const text = "Others on the network could read a password typed here. ";
  return h("p", "callout", icon("lock"), h("span", {}, text, way));
}

/** @param {string} label @param {string} name @param {"new" | "current"} age */
export function passwordField(label, name, age) {
  return field(label, name, { type: "password", autocomplete: `${age}-password` });
}

/** Tells a password manager whose password is being changed. @param {string} login */
export function ownerField(login) {
  return h("input", { autocomplete: "username", value: login, hidden: true });
}
