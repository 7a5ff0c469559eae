// A past match, shown by the code that shows a live one.

import { icon } from "../art/icons.js";
import { scoreboard, verdictOn } from "../parts/scoreboard.js";
import { shareLink } from "../parts/sharing.js";
import { fetchMatch, presentLogins } from "../state/replays.js";
import { goHome, linkTo } from "../state/route.js";
import { button, iconButton } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @import { Results } from "../../wire/events.js" */

/** @param {AbortSignal} signal @param {string} id */
export async function show(signal, id) {
  const match = await fetchMatch(id);
  const logins = await presentLogins(match);
  const { game } = match;

  const container = h("div", "arena");
  let showing = new AbortController();
  const play = () => {
    closeDialog();
    showing.abort();
    showing = new AbortController();
    container.replaceChildren();
    const host = { replay: true, onFinished: finish, onLeave: goHome };
    return game.showMatch(showing.signal, container, match, host);
  };
  /** @param {Results} results */
  const finish = (results) => {
    const next = [button("Watch again", play), button("Done", goHome, "button primary")];
    openDialog(
      verdictOn(match, results),
      game.results.score(match),
      scoreboard(match, results, (login) => logins.get(login)),
      h("div", "actions", next),
    ).classList.add("wide");
  };
  signal.addEventListener("abort", () => {
    showing.abort();
    closeDialog();
  });
  if (!signal.aborted) await play();

  const share = () => openDialog("Share this replay", shareLink(linkTo("replay", id)));
  const bar = h(
    "header",
    "replay-bar",
    h(
      "h2",
      {},
      match.seats.map(({ login }) => login).join(", "),
      h("small", {}, game.mapTitle(match.settings.map) || game.title),
    ),
    button([icon("link"), "Share"], share, "button small"),
    iconButton("close", "Close the replay", goHome),
  );
  return h("div", "replay", bar, container);
}
