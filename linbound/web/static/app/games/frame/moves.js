// A player's moves as buttons, or as forms where there are too many or the game lists none.

import { derived } from "../../state/cell.js";
import { button, field, submit } from "../../ui/controls.js";
import { h, live } from "../../ui/dom.js";
import { titled } from "../../ui/words.js";

/** @import { Cell } from "../../state/cell.js" */
/** @import { Arguments, GameView, Move, Rules } from "../../state/views.js" */
/** @import { Input } from "./input.js" */

/** For one verb. */
const MOST_BUTTONS = 24;
/** The server lists no more moves than this. */
const MOST_LISTED = 1000;

/**
 * @param {AbortSignal} signal @param {Cell<GameView | null>} view
 * @param {Rules} rules @param {Input} input
 */
export function movesPanel(signal, view, { verbs }, input) {
  /** @type {Set<string>} The verbs that this player has been offered. */
  const listed = new Set();
  let listsMoves = false;
  const offer = derived(signal, view, (now) => {
    listsMoves ||= Boolean(now?.waiting.length);
    return now?.me && !now.over ? { moves: now.moves, listsMoves } : null;
  });
  // Made once, so that what is being typed outlasts another player's move.
  const forms = Object.entries(verbs).map(([verb, expected]) => ({
    verb,
    takesText: Object.values(expected).includes(null),
    element: verbControls(verb, expected, input),
  }));
  /** @type {Map<string, HTMLElement>} */
  const blankForms = new Map();
  /** @param {string} verb @param {Move["arguments"][]} choices */
  const blankForm = (verb, choices) => {
    const key = JSON.stringify([verb, choices]);
    if (!blankForms.has(key)) blankForms.set(key, narrowingForm(verb, choices, input));
    return blankForms.get(key);
  };
  const others = h("details");
  const element = h("section", { className: "moves", ariaLabel: "Moves" });
  return live(signal, [offer], element, () => {
    if (!offer.value) return null;
    if (!offer.value.listsMoves) return forms.map((form) => form.element);
    const { moves } = offer.value;
    const offered = [...new Set(moves.map(({ verb }) => verb))];
    for (const verb of offered) listed.add(verb);
    const unlisted = forms.filter(
      ({ verb, takesText }) => moves.length >= MOST_LISTED || (takesText && !listed.has(verb)),
    );
    others.replaceChildren(
      h("summary", {}, "Other moves"),
      ...unlisted.map((form) => form.element),
    );
    const groups = offered.flatMap((verb) => {
      const choices = moves.filter((move) => move.verb === verb).map((move) => move.arguments);
      const isBlank = (/** @type {[string, string]} */ [name, value]) =>
        !value && verbs[verb]?.[name] === null;
      const blank = choices.filter((values) => Object.entries(values).some(isBlank));
      const whole = choices.filter((values) => !blank.includes(values));
      return [
        blank.length > 0 && blankForm(verb, blank),
        whole.length > 0 &&
          (whole.length > MOST_BUTTONS ? narrowingForm : buttons)(verb, whole, input),
      ];
    });
    return [groups, unlisted.length > 0 && others];
  });
}

/** @param {string} verb @param {Move["arguments"][]} choices @param {Input} input */
function buttons(verb, choices, input) {
  const title = titled(verb);
  const all = choices.map((values) => {
    const words = Object.values(values).join(" ");
    const ariaLabel = `${title} ${words}`.trim();
    const label = choices.length > 1 ? words : ariaLabel;
    return button(label, () => input.act(verb, values), { className: "button primary", ariaLabel });
  });
  return all.length > 1 ? h("div", "verb", h("h3", {}, title), all) : all[0];
}

/**
 * A menu for each argument, which holds only what goes with those before it, or a field for a blank.
 * @param {string} verb @param {Move["arguments"][]} choices @param {Input} input
 */
function narrowingForm(verb, choices, input) {
  const names = Object.keys(choices[0]);
  const menus = names
    .filter((name) => choices.some((values) => values[name]))
    .map((name) => h("select", { name }));
  const fields = names.map((name) => {
    const menu = menus.find((each) => each.name === name);
    return menu ? labelled(menu) : field(titled(name), name);
  });
  const narrow = () => {
    let left = choices;
    for (const menu of menus) {
      setChoices(menu, [...new Set(left.map((values) => values[menu.name]))]);
      left = left.filter((values) => values[menu.name] === menu.value);
    }
  };
  narrow();
  return Object.assign(verbForm(verb, fields, input), { onchange: narrow });
}

/** @param {string} verb @param {Arguments} expected @param {Input} input */
function verbControls(verb, expected, input) {
  const entries = Object.entries(expected);
  if (!entries.length) return buttons(verb, [{}], input);
  const [[first, few]] = entries;
  if (entries.length === 1 && few && few.length <= MOST_BUTTONS) {
    const choices = few.map((value) => ({ [first]: value }));
    return buttons(verb, choices, input);
  }
  const fields = entries.map(([name, choices]) =>
    choices ? labelled(setChoices(h("select", { name }), choices)) : field(titled(name), name),
  );
  return verbForm(verb, fields, input);
}

/** @param {string} verb @param {HTMLElement[]} fields @param {Input} input */
function verbForm(verb, fields, input) {
  const go = submit(titled(verb));
  const form = h("form", "verb", fields, go);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (go.ariaBusy) return;
    go.ariaBusy = "true";
    const values = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    if (await input.act(verb, Object.fromEntries(values))) {
      for (const typed of form.querySelectorAll("input")) typed.value = "";
    }
    go.ariaBusy = null;
  };
  return form;
}

/** @param {HTMLSelectElement} menu */
function labelled(menu) {
  menu.ariaLabel = titled(menu.name);
  return h("label", "field", h("span", {}, menu.ariaLabel), menu);
}

/** Keeps the menu's value if it is still among them. @param {HTMLSelectElement} menu @param {string[]} choices */
function setChoices(menu, choices) {
  const { value } = menu;
  menu.replaceChildren(...choices.map((each) => new Option(each, each, false, each === value)));
  return menu;
}
