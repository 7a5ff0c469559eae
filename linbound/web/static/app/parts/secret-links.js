// Invitation codes and password links, which staff make and pass on.

import { Code } from "../../wire/events.js";
import { linkTo } from "../state/route.js";
import { ask, site } from "../state/server.js";
import { field, picker } from "../ui/controls.js";
import { askFor, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { copyableLink } from "../ui/links.js";
import { DAY, figure, moment } from "../ui/words.js";

const TERMS = { "A day": DAY, "A week": 7 * DAY, "30 days": 30 * DAY };

export function makeInvitation() {
  const fields = [
    field("For how many people", "uses", { type: "number", min: "1", defaultValue: "1" }),
    picker("It works for", "seconds", TERMS, 7 * DAY),
  ];
  askFor("Invite", fields, "Make a code", async (values) => {
    const uses = Number(values.uses);
    const { secret, until } = await ask(
      "InvitationCode",
      Code.INVITATION_CODE,
      values.seconds,
      uses,
    );
    const who = uses === 1 ? "one person" : `${figure(uses)} people`;
    const text = `The code or the link lets ${who} sign up, until ${moment(until)}. Neither can be shown again.`;
    show("Invitation", linkTo("invitation", secret), text, h("code", "invitation-code", secret));
  });
}

/** @param {string} name */
export async function makePasswordLink(name) {
  const { login, secret, until } = await ask("PasswordLink", Code.PASSWORD_LINK, name);
  const text = `Whoever opens this link can set the password of ${login}, once, until ${moment(until)}. Give it to nobody else.`;
  show("Password link", linkTo("password", secret), text);
}

/** @param {string} title @param {string} hash @param {string} text @param {Node} [code] */
function show(title, hash, text, code) {
  const picture = h("img", { className: "qr", alt: "QR code of the link" });
  drawCode(picture, hash).catch(() => picture.remove());
  openDialog(title, picture, code, copyableLink(site.account_url + hash), h("p", "note", text));
}

/** The secret goes in a header, since proxies log addresses. @param {HTMLImageElement} picture @param {string} hash */
async function drawCode(picture, hash) {
  const answer = await fetch("/qr.svg", { headers: { "Link-Fragment": hash }, cache: "no-store" });
  if (!answer.ok) throw new Error(answer.statusText);
  picture.src = `data:image/svg+xml,${encodeURIComponent(await answer.text())}`;
}
