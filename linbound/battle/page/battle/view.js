/** The battle: a canvas and its panels, which show the events of one match. */

import { sheet } from "/app/art/pen.js";
import { h, loadStyles } from "/app/ui/dom.js";
import { sentenceFor } from "/app/ui/toasts.js";
import { counted } from "/app/ui/words.js";
import { keepAim } from "./aim-memory.js";
import { Camera } from "./camera.js";
import { Chat } from "./chat.js";
import { Console } from "./console.js";
import { Director } from "./director.js";
import { Effects } from "./effects.js";
import { Field } from "./field.js";
import { Hud } from "./hud.js";
import { listenToKeys, listenToPointers } from "./input.js";
import { Notices } from "./notices.js";
import { Pilot } from "./pilot.js";
import { Scene } from "./scene.js";
import { loadScenery } from "./scenery.js";
import { Sound } from "./sound.js";
import { muteSwitch, WatchBar } from "./toolbar.js";
import { actionButton, box, glyph, setText } from "./widgets.js";

/** @import { ServerEvent } from "/wire/events.js" */
/** @import { BattleOptions } from "./options.js" */

const MOST_DENSITY = 2;
const LONGEST_FRAME_SECONDS = 0.25;

loadStyles(import.meta.resolve("./battle.css"));

/**
 * The root element, `[data-battle]`, says what is on show: `data-ready`, `data-turn` (a login,
 * empty between turns), `data-turn-number`, `data-my-turn`, `data-flying` and `data-over`.
 */
export class BattleView {
  #speed = 1;
  #life = new AbortController();
  #context = sheet(1, 1, true);
  #camera = new Camera();
  #sound = new Sound();
  #notices = new Notices();
  #prompt = h("div", { className: "bt-prompt", role: "status", dataset: { prompt: "" } });
  /** Events that came before the map did. @type {[ServerEvent, number][]} */
  #early = [];
  /** @type {{director: Director, scene: Scene, ground: import("./ground.js").Ground} | null} */
  #show = null;
  #options;
  #field;
  #hud;
  #chat;
  #pilot;
  #controls;
  #root;

  /** @param {HTMLElement} container @param {BattleOptions} options */
  constructor(container, options) {
    const { me, actions, replay = false, composer } = options;
    const field = new Field(options);
    const attempt = this.#attempt.bind(this);
    this.#options = options;
    this.#field = field;
    this.#pilot = me !== null && actions ? new Pilot(field, actions, this.#sound, attempt) : null;
    if (me && this.#pilot) keepAim(options.matchId, me, field, this.#pilot, this.#life.signal);
    this.#hud = new Hud(field, !replay, () => this.#sound.play("tick"));
    this.#chat = new Chat(composer);
    const setSpeed = (/** @type {number} */ speed) => Object.assign(this, { speed });
    this.#controls = this.#pilot
      ? new Console(field, this.#pilot)
      : new WatchBar(replay ? setSpeed : null);
    const { canvas } = this.#context;
    Object.assign(canvas, { className: "bt-field", role: "img", ariaLabel: "The battlefield" });
    const top = box("top", ...this.#hud.elements, this.#toolbar());
    const stage = box(
      "stage",
      canvas,
      top,
      box("foot", this.#notices.refusal, this.#prompt, this.#chat.element),
      ...this.#notices.elements,
    );
    this.#root = h(
      "div",
      { className: "bt", dataset: { battle: options.settings.type } },
      stage,
      this.#notices.help,
      this.#controls.element,
    );
    container.append(this.#root);
    this.#listen(stage, top);
    void this.#open();
  }

  /** How fast a replay runs; 0 pauses it. */
  get speed() {
    return this.#speed;
  }

  set speed(speed) {
    this.#speed = speed;
    this.#field.changed = true;
  }

  /** Show an event after those before it. @param {ServerEvent} event */
  feed(event, receivedAt = performance.now()) {
    if (this.#life.signal.aborted) return;
    if (!this.#show) return void this.#early.push([event, receivedAt]);
    this.#show.director.enqueue(event, receivedAt);
    // A hidden page gets no frames.
    if (document.hidden && !this.#options.replay) this.#show.director.skipAhead();
  }

  /** @param {string} author @param {string} text @param {string} [scope] Shown unless it is `room`. */
  say(author, text, scope = "Room") {
    this.#chat.add(author, text, scope, this.#field.units.get(author)?.team ?? "");
  }

  destroy() {
    this.#life.abort();
    this.#sound.close();
    this.#root.remove();
  }

  get #mayChat() {
    return Boolean(this.#options.composer);
  }

  #toolbar() {
    const tools = box(
      "tools",
      actionButton("map", "Whole map", () => this.#camera.toggleWholeMap(), glyph("map")),
    );
    if (this.#mayChat)
      tools.append(actionButton("chat", "Chat", () => this.#chat.toggle(), glyph("chat")));
    if (this.#pilot)
      tools.append(
        actionButton("help", "How to play", () => this.#notices.toggleHelp(), glyph("help")),
      );
    tools.append(
      muteSwitch(this.#sound),
      actionButton("leave", "Leave", () => this.#leave(), glyph("leave")),
    );
    return tools;
  }

  /** @param {HTMLElement} stage @param {HTMLElement} panels */
  #listen(stage, panels) {
    const { signal } = this.#life;
    const chat = () => {
      this.#pilot?.relax();
      this.#chat.toggle();
    };
    listenToKeys(this.#pilot, this.#mayChat ? { Enter: chat } : {}, signal);
    listenToPointers(this.#context.canvas, this.#camera, this.#field, this.#pilot);
    for (const gesture of ["pointerup", "keydown"])
      addEventListener(gesture, () => this.#sound.wake(), { signal });
    if (navigator.userActivation?.hasBeenActive) this.#sound.wake();
    const sizes = new ResizeObserver(() => {
      Object.assign(this.#camera, {
        width: stage.clientWidth || 1,
        height: stage.clientHeight || 1,
        panelsHeight: panels.clientHeight,
      });
    });
    sizes.observe(stage);
    sizes.observe(panels);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  async #open() {
    const starts = () =>
      this.#early
        .flatMap(([each]) => (each.event === "Position" ? [each] : []))
        .slice(0, this.#options.seats.length);
    const { ground, sky, invented } = await loadScenery(this.#options, starts);
    if (this.#life.signal.aborted) return;
    if (invented) this.#notices.refuse("This map cannot be had, so the ground is a guess.");
    const effects = new Effects(matchMedia("(prefers-reduced-motion: reduce)"));
    const stage = {
      field: this.#field,
      camera: this.#camera,
      sound: this.#sound,
      notices: this.#notices,
      ground,
      effects,
    };
    const director = new Director(stage, this.#options.replay ?? false, this.#options.onFinished);
    this.#camera.map = ground.mask;
    this.#show = { director, ground, scene: new Scene(stage, sky, director.performer) };
    for (const [event, receivedAt] of this.#early.splice(0)) this.feed(event, receivedAt);
    let last = performance.now();
    const frame = (/** @type {number} */ now) => {
      if (this.#life.signal.aborted) return;
      requestAnimationFrame(frame);
      this.#frame(Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME_SECONDS));
      last = now;
    };
    requestAnimationFrame(frame);
  }

  /** @param {number} seconds */
  #frame(seconds) {
    if (!this.#show) return;
    const { director, scene, ground } = this.#show;
    const rate = this.#speed * director.haste;
    director.advance(seconds * rate);
    this.#pilot?.advance(seconds, ground.mask);
    scene.advance(seconds * rate);
    scene.frame(seconds * Math.max(rate, 1));
    this.#fitCanvas();
    scene.draw(this.#context, this.#pilot?.charge ?? 0);
    if (this.#field.changed) this.#renderPanels(director.performer.volley !== null);
    this.#hud.tick();
    if (this.#controls instanceof Console) this.#controls.tick();
  }

  #fitCanvas() {
    const { canvas } = this.#context;
    const density = Math.min(devicePixelRatio, MOST_DENSITY);
    const [width, height] = [this.#camera.width, this.#camera.height].map((side) =>
      Math.ceil(side * density),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
  }

  /** @param {boolean} flying */
  #renderPanels(flying) {
    const { turn, turnNumber, myTurn, over, suddenDeath, mine } = this.#field;
    this.#field.changed = false;
    const myTurnEnded = !myTurn && this.#root.dataset.myTurn === "true";
    if (myTurnEnded || this.#pilot?.charging) this.#notices.closeHelp();
    Object.assign(this.#root.dataset, {
      ready: true,
      turn: turn?.login ?? "",
      turnNumber,
      myTurn,
      flying,
      over,
      suddenDeath,
    });
    this.#hud.render();
    this.#controls.render(this.#speed);

    const wait = !over && mine?.respawn?.turns;
    const dropping =
      wait && `You drop back in ${counted(wait, "turn")}. Press the map to choose where.`;
    setText(this.#prompt, dropping || (turn?.warning ?? ""));
  }

  #leave() {
    const { mine, over } = this.#field;
    const leave = () => void this.#attempt(this.#options.onLeave());
    const isOut = mine?.dead && !mine.respawn;
    this.#pilot?.relax();
    if (!this.#pilot || over) leave();
    else if (!isOut) this.#notices.confirmLeaving("desert", leave);
    else if (this.#field.isLeftToComputers) this.#notices.confirmLeaving("give-up", leave);
    else leave();
  }

  /** Whether a request was granted. If not, the user is told why. @param {unknown} request */
  async #attempt(request) {
    try {
      await request;
      return true;
    } catch (error) {
      this.#notices.refuse(sentenceFor(error));
      this.#sound.play("refusal");
      return false;
    }
  }
}
