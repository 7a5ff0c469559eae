// Starts the page, and shows whatever the session, the match and the address call for.

import { chosenGame, currentGameId } from "./games/index.js";
import { SHORTCUTS } from "./parts/joining.js";
import { announceNews } from "./parts/news.js";
import { startRecovery } from "./parts/recovery.js";
import { fillSeat } from "./parts/seat.js";
import { Shell } from "./parts/shell.js";
import { followCalls } from "./parts/tournament-room.js";
import { arrive } from "./parts/travel.js";
import { entrance, stopped } from "./screens/entrance.js";
import { chooseScreen } from "./screens/index.js";
import { role } from "./state/account.js";
import { FOREVER, watch } from "./state/cell.js";
import { forgetUnshownLines } from "./state/chat.js";
import { match, outcome, pause, room } from "./state/room.js";
import { goHome, route } from "./state/route.js";
import { loadSite, site } from "./state/server.js";
import { phase, resume, trouble } from "./state/session.js";
import { seatName } from "./state/storage.js";
import { button, panel } from "./ui/controls.js";
import { closeAllDialogs } from "./ui/dialogs.js";
import { fill, h, live } from "./ui/dom.js";
import { attempt, clearToasts, sentenceFor, toast } from "./ui/toasts.js";

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
let visit = new AbortController();
let stay = new AbortController();
/** @type {Shell | null} */
let shell = null;
/** @type {unknown[]} What the screen on show was chosen for. */
let shownFor = [];

function nextVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

function followPhase() {
  const { stage, why = "" } = phase.value;
  if (stage === "inside" && why) toast(why, "notice");
  if (stage === "inside" || stage === "arriving") return;
  stay.abort();
  stay = new AbortController();
  shell = null;
  forgetUnshownLines();
  closeAllDialogs();
  document.title = site.name;
  const signal = nextVisit();
  if (stage === "stopped") fill(page, stopped(why));
  else if (!seatName) fill(page, entrance(signal, why));
}

async function followRoute() {
  if (phase.value.stage !== "inside") return;
  const { name, argument } = route.value;
  if (Object.hasOwn(SHORTCUTS, name)) {
    goHome();
    return attempt(() => SHORTCUTS[name](argument));
  }
  const { screen, subject } = chooseScreen();
  const purpose = [phase.value, screen, subject, screen.showsGame && currentGameId()];
  if (purpose.every((part, index) => part === shownFor[index])) return;
  shownFor = purpose;
  const signal = nextVisit();
  const content = await screen
    .load()
    .then(({ show }) => (signal.aborted ? null : show(signal, argument)))
    .catch((error) => failure(signal, error));
  if (signal.aborted || !content) return;
  shell ??= new Shell(stay.signal);
  if (!shell.element.isConnected) fill(page, shell.element);
  if (screen.fillsWindow) {
    closeAllDialogs();
    clearToasts();
  }
  shell.show(screen, content);
  document.title = `${screen.title} · ${site.name}`;
}

/** @param {AbortSignal} signal @param {unknown} error */
function failure(signal, error) {
  // A browser never tries a script again that it once failed to fetch, short of a reload.
  let wasCutOff = false;
  watch(signal, [trouble], () => {
    if (wasCutOff && !trouble.value && error instanceof TypeError) location.reload();
    wasCutOff = Boolean(trouble.value);
  });
  const home = button("Back", goHome, "button primary");
  const reload = button("Reload", () => location.reload());
  return panel(
    "empty",
    h("p", { role: "alert" }, sentenceFor(error)),
    h("div", "actions", reload, home),
  );
}

async function start() {
  await loadSite();
  const isProjector = route.value.name === "projector";
  addEventListener("hashchange", () => {
    if (isProjector || route.value.name === "projector") location.reload();
  });
  if (isProjector) {
    const { project } = await import("./screens/projector.js");
    return fill(page, await project(route.value.argument));
  }
  const banner = h("div", { className: "trouble", role: "status" });
  live(FOREVER, [trouble, pause], banner, () =>
    trouble.value ? `${trouble.value} Reconnecting…` : pause.value,
  );
  document.body.append(banner);
  announceNews();
  followCalls();
  startRecovery();
  watch(FOREVER, [phase], followPhase);
  watch(FOREVER, [phase, role, route, room, match, outcome, chosenGame], followRoute);
  if (seatName) fillSeat(seatName);
  await attempt(arrive);
  await resume();
}

attempt(start);
