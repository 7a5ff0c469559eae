// The shop, and what the player owns and wears.

import { Code } from "../../wire/events.js";
import { avatar, wornPicture } from "../art/avatar.js";
import { allGamePages } from "../games/index.js";
import { me, refreshMe } from "../state/account.js";
import { Cell } from "../state/cell.js";
import { ask, list, send } from "../state/server.js";
import { makeSure, notReceived } from "../state/session.js";
import { catalogue, wornBy } from "../state/wardrobe.js";
import { button, form, gold, panel, submit, tabs } from "../ui/controls.js";
import { closeDialog, confirmThat, openDialog } from "../ui/dialogs.js";
import { h, live } from "../ui/dom.js";
import { toast } from "../ui/toasts.js";
import { duration, figure, signed, titled } from "../ui/words.js";

/** @import { ItemEffect, Offer, Owned } from "../../wire/events.js" */

const SHELVES = {
  head: "Hats",
  body: "Clothes",
  glasses: "Glasses",
  flag: "Flags",
  owned: "Yours",
};
/** @type {["day" | "week" | "month" | "year" | "forever", string][]} */
const PERIODS = [
  ["day", "A day"],
  ["week", "A week"],
  ["month", "A month"],
  ["year", "A year"],
  ["forever", "For good"],
];
/** Far less than the shortest period, and far more than two readings of one differ by. */
const LEEWAY_SECONDS = 3600;
const belongings = new Cell({
  readAt: 0,
  owned: /** @type {Owned[]} */ ([]),
  effects: /** @type {ItemEffect[]} */ ([]),
});

/** @param {AbortSignal} signal */
export async function show(signal) {
  await reload();
  const shelf = new Cell("head");
  const mirror = live(signal, [me, belongings], panel("mirror"), () => {
    const { effects } = belongings.value;
    const none = h("p", "note", "What you wear changes how you fight. Win matches to earn gold.");
    const totals = effects.length ? [h("h3", {}, "In battle"), effectChips(effects)] : none;
    return [
      stand(wornBy(me.value), 196),
      h("div", "stack", h("h2", {}, me.value.login), gold(me.value.gold), totals),
    ];
  });
  const wares = live(signal, [shelf, belongings], panel("stack"), () => [
    tabs("Shelf", SHELVES, shelf.value, (to) => shelf.set(to)),
    shelf.value === "owned" ? inventory() : offers(shelf.value),
  ]);
  return h("div", "shop", mirror, wares);
}

async function reload() {
  const [owned, { effects }] = await Promise.all([
    list("Owned", Code.INVENTORY),
    ask("Outfit", Code.WORN),
    refreshMe(),
  ]);
  belongings.set({ owned, effects, readAt: Date.now() / 1000 });
}

/** @param {Record<string, string>} worn @param {number} size */
function stand(worn, size) {
  return h("div", "stand", avatar(me.value.login, worn, size));
}

/** @param {string} effect */
function effectTitle(effect) {
  const titles = allGamePages().map(({ effectTitles }) => effectTitles[effect]);
  return titles.find(Boolean) ?? titled(effect);
}

/** @param {ItemEffect[]} effects */
function effectChips(effects) {
  const chips = effects.map(({ effect, amount }) =>
    h("li", amount > 0 ? "tag good" : "tag hot", `${effectTitle(effect)} ${signed(amount)}`),
  );
  return h("ul", "chips", chips);
}

/** @param {Offer} offer */
function periodsOf(offer) {
  return PERIODS.filter(([period]) => offer[period] > 0);
}

/** @param {string} slot */
function offers(slot) {
  const cards = catalogue.value
    .filter((offer) => offer.slot === slot && periodsOf(offer).length > 0)
    .map((offer) => {
      const held = belongings.value.owned.find(({ item }) => item === offer.item);
      const cheapest = Math.min(...periodsOf(offer).map(([period]) => offer[period]));
      const price = held
        ? h("span", "tag cool", held.worn ? "Worn" : "Owned")
        : h("small", "price", "from ", gold(cheapest));
      const parts = [
        wornPicture(slot, offer.item, 128),
        h("b", {}, offer.name),
        effectChips(offer.effects),
        price,
      ];
      return button(parts, () => openOffer(offer), "tile ware");
    });
  return h("div", "wares", cards);
}

/** @param {Offer} offer */
function openOffer(offer) {
  /** @param {Record<string, string>} values */
  const buy = async ({ submitter: period }) => {
    await trade(offer.item, "bought", () => send(Code.BUY, offer.item, period));
    closeDialog();
    const putOn = () => wear(offer.item, true);
    await makeSure(putOn, putOn);
    toast(`${offer.name} is yours, and you are wearing it.`);
  };
  const prices = periodsOf(offer).map(([period, label]) =>
    submit([label, gold(offer[period])], "button spread", period),
  );
  const about = h("div", "stack", h("p", {}, offer.description), effectChips(offer.effects));
  const fitting = stand({ ...wornBy(me.value), [offer.slot]: offer.item }, 140);
  const purse = h("p", "note", `You have ${figure(me.value.gold)} gold. Buy it for:`);
  openDialog(
    offer.name,
    h("div", "player-card", fitting, about),
    purse,
    form("options", buy, prices),
  );
}

/**
 * If the answer is lost, what the player owns tells whether the trade was made.
 * @param {string} item @param {"bought" | "sold"} deal @param {() => Promise<unknown>} request
 */
function trade(item, deal, request) {
  const before = endOf(item);
  return makeSure(request, async () => {
    await reload();
    if (deal === "bought" ? endOf(item) > before + LEEWAY_SECONDS : !endOf(item)) return;
    throw notReceived(`Nothing was ${deal}`);
  });
}

/** When the player's time with an item ends, or 0. @param {string} item */
function endOf(item) {
  const { owned, readAt } = belongings.value;
  const held = owned.find((each) => each.item === item);
  return held ? readAt + (held.secondsLeft || Infinity) : 0;
}

/** @param {string} item @param {boolean} on */
async function wear(item, on) {
  await send(Code.WORN, item, on);
  await reload();
}

function inventory() {
  const { owned } = belongings.value;
  if (!owned.length) return h("p", "empty note", "You own nothing yet.");
  return h("ul", "wares", owned.map(ownedCard));
}

/** @param {Owned} held */
function ownedCard({ item, name, slot, worn, secondsLeft, sellsFor }) {
  const sell = () =>
    confirmThat(
      `Sell ${name}?`,
      `The shop pays about ${figure(sellsFor)} gold.`,
      "Sell",
      async () => {
        const before = me.value.gold;
        await trade(item, "sold", () => send(Code.SELL, item));
        await reload();
        toast(`You sold ${name} for ${figure(me.value.gold - before)} gold.`);
      },
    );
  const actions = [
    slot &&
      button(
        worn ? "Take off" : "Wear",
        () => wear(item, !worn),
        worn ? "button small" : "button primary small",
      ),
    button("Sell", sell, "button small"),
  ];
  const left = h("small", {}, secondsLeft ? `${duration(secondsLeft)} left` : "Yours for good");
  return h(
    "li",
    "tile ware",
    wornPicture(slot, item, 128),
    h("b", {}, name),
    left,
    h("div", "chips", actions),
  );
}
