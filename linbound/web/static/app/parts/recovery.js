// Makes the page true again after an outage, a reload or a new login.

import { Disconnected, Refusal } from "../../wire/connection.js";
import { Code, Status } from "../../wire/events.js";
import { chooseGame, currentGameId } from "../games/index.js";
import { isMe, me } from "../state/account.js";
import { FOREVER, watch } from "../state/cell.js";
import { fetchMatch } from "../state/replays.js";
import { match, outcome, queue, room } from "../state/room.js";
import { connection, on, only, send } from "../state/server.js";
import { afterLogin, phase } from "../state/session.js";
import { recall, remember, tab } from "../state/storage.js";
import { toast } from "../ui/toasts.js";
import { joinQueue } from "./quick-play.js";

const NO_REPLAY =
  "Your match ended while you were away. If it had a result, your profile shows it.";

/** Whether the server has said what became of the last match. */
let endWasExplained = false;

export function startRecovery() {
  watch(FOREVER, [match], () => {
    connection.urgent = match.value !== null;
    if (match.value) endWasExplained = false;
  });
  watch(FOREVER, [phase, match, outcome, queue], notePlace);
  connection.onOutageEnd(() => refreshMatch().catch(ignoreFailedRequest));
  on("Notice", ({ kind }) => {
    if (kind === "resumed") send(Code.TURN).catch(ignoreFailedRequest);
    endWasExplained ||= kind === "match";
  });
  afterLogin.push(
    () => showMissedResults().catch(ignoreRefusal),
    () => resumeSearch().catch(ignoreRefusal),
  );
}

function notePlace() {
  if (phase.value.stage !== "inside") return;
  const { login } = me.value;
  remember("match", match.value && { login, id: match.value.id });
  tab.remember("outcome", outcome.value && { login, id: outcome.value.match.id });
  tab.remember("search", queue.value && { login, game: currentGameId() });
}

/** Events that were held up have set the clocks late, so the server is asked how things stand. */
async function refreshMatch() {
  let missed = false;
  const stop = connection.onEvent((_, { code }) => {
    missed ||= code !== Code.PONG;
  });
  // The answer comes after all that was held up.
  await send(Code.PING).finally(stop);
  if (missed && match.value && !match.value.isOver) await send(Code.TURN);
}

async function showMissedResults() {
  const unseen = recall("match");
  const last = unseen ?? tab.recall("outcome");
  if (match.value) match.value.isPartial = true;
  if (match.value || !last || !isMe(last.login)) return;
  try {
    const played = await fetchMatch(last.id);
    const [results] = only(played.events.value, "Results");
    if (results && !match.value) outcome.set({ match: played, results });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === Status.NOT_FOUND)) throw error;
    if (unseen && !endWasExplained) toast(NO_REPLAY, "notice");
  }
}

async function resumeSearch() {
  const search = tab.recall("search");
  if (!search || !isMe(search.login) || room.value) return;
  chooseGame(search.game);
  await joinQueue();
}

/** @param {unknown} error */
function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}

/** A new login describes the match anyway. @param {unknown} error */
function ignoreFailedRequest(error) {
  if (!(error instanceof Disconnected)) ignoreRefusal(error);
}
