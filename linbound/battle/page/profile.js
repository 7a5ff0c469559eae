// The game's parts of a player's profile.

import { only } from "/app/state/server.js";
import { heading, panel, row, table } from "/app/ui/controls.js";
import { h } from "/app/ui/dom.js";
import { figure, share, titled } from "/app/ui/words.js";
import { framedMobile } from "./pictures.js";

/** @import { MobileRecord } from "/wire/events.js" */

/** @type {import("/app/games/interface.js").ProfileParts} */
export const profileParts = {
  totals: ({ hits, shots, damage, kills }) => ({
    Accuracy: share(hits, shots),
    Damage: figure(damage),
    Kills: figure(kills),
  }),
  panels(statistics) {
    const records = only(statistics, "MobileRecord");
    return records.length > 0 && panel("stack", heading("Mobiles"), mobiles(records));
  },
  matchPicture: ({ mobile, team }) => framedMobile(mobile, 44, team),
};

/** @param {MobileRecord[]} records */
function mobiles(records) {
  const rows = records.map(({ mobile, games, wins, hits, shots, damage }) => {
    const name = h("span", "person", framedMobile(mobile, 36), titled(mobile));
    return row([name, figure(games), share(wins, games), share(hits, shots), figure(damage)]);
  });
  return table(["Mobile", "Games", "Won", "Accuracy", "Damage"], rows);
}
