/** Every sound, made from oscillators and noise. */

import { recall, remember } from "../storage.js";

/**
 * A wave or noise that glides from one pitch to another and fades.
 * @typedef {[wave: OscillatorType | "noise", from: number, to: number, seconds: number, volume: number, after?: number]} Voice
 */

/** @param {number} gap @param {number[]} pitches @returns {Voice[]} */
const tune = (gap, ...pitches) =>
  pitches.map((hz, n) => ["triangle", hz, hz, gap * 2.5, 0.3, n * gap]);

/** @satisfies {Record<string, Voice[]>} */
const SOUNDS = {
  fire: [
    ["noise", 3000, 300, 0.25, 0.6],
    ["sine", 260, 60, 0.22, 0.7],
  ],
  blast: [
    ["noise", 1600, 60, 0.9, 1],
    ["sine", 110, 28, 0.6, 0.9],
  ],
  bolt: [
    ["noise", 9000, 900, 0.45, 0.6],
    ["sawtooth", 1400, 70, 0.25, 0.2],
  ],
  hurt: [["square", 330, 140, 0.14, 0.12]],
  death: [["sawtooth", 420, 45, 0.8, 0.2]],
  warp: [["sine", 220, 1700, 0.35, 0.3]],
  step: [["triangle", 130, 80, 0.05, 0.14]],
  click: [["triangle", 750, 600, 0.04, 0.14]],
  tick: [["square", 990, 990, 0.06, 0.1]],
  refusal: [["square", 160, 120, 0.18, 0.12]],
  alarm: tune(0.18, 622, 440, 622, 440),
  turn: tune(0.09, 523, 659, 784),
  coin: tune(0.07, 988, 1319),
  item: tune(0.05, 440, 554, 659, 880),
  victory: tune(0.14, 523, 659, 784, 1047, 784, 1047),
  defeat: tune(0.22, 392, 349, 311, 262),
};

/** @typedef {keyof typeof SOUNDS} SoundName */

export class Sound {
  muted = recall("muted") ?? false;
  /** @type {{context: AudioContext, out: AudioNode, noise: AudioBuffer} | null} */
  #rig = null;

  /** Browsers allow sound only once the user has pressed something. */
  wake() {
    if (this.muted) return;
    this.#rig ??= buildRig();
    void this.#rig.context.resume();
  }

  toggle() {
    this.muted = !this.muted;
    remember("muted", this.muted);
    this.wake();
  }

  /** @param {SoundName} name */
  play(name) {
    for (const voice of SOUNDS[name]) this.#sing(voice);
  }

  /** A blip that rises with the charge. @param {number} share From 0 to 1. */
  charge(share) {
    const pitch = 180 + share * 620;
    this.#sing(["triangle", pitch, pitch + 25, 0.09, 0.16]);
  }

  close() {
    void this.#rig?.context.close();
    this.#rig = null;
  }

  /** @param {Voice} voice */
  #sing([wave, from, to, seconds, volume, after = 0]) {
    if (this.muted || this.#rig?.context.state !== "running") return;
    const { context, out, noise } = this.#rig;
    const start = context.currentTime + after;
    const source =
      wave === "noise"
        ? new AudioBufferSourceNode(context, { buffer: noise })
        : new OscillatorNode(context, { type: wave });
    const pitched =
      source instanceof OscillatorNode ? source : source.connect(context.createBiquadFilter());
    const { frequency } = /** @type {OscillatorNode | BiquadFilterNode} */ (pitched);
    frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, start + seconds);
    const fader = context.createGain();
    fader.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.002, start + seconds);
    pitched.connect(fader).connect(out);
    source.start(start);
    source.stop(start + seconds);
  }
}

function buildRig() {
  const context = new AudioContext();
  const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  const out = context.createDynamicsCompressor();
  out.connect(new GainNode(context, { gain: 0.45 })).connect(context.destination);
  return { context, out, noise };
}
