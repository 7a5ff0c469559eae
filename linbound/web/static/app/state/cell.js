// Values that the page can follow.

/** @template T */
export class Cell {
  /** @type {Set<() => void>} */
  listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
    this.changed();
  }

  /** Call this after altering the value in place. */
  changed() {
    for (const listener of this.listeners) listener();
  }
}

/** @typedef {{listeners: Set<() => void>}} Source */

/**
 * Runs `react` now, and once after each burst of changes, until the signal ends.
 * @param {AbortSignal} signal
 * @param {Source[]} sources
 * @param {() => void} react
 */
export function watch(signal, sources, react) {
  if (signal.aborted) return;
  let due = false;
  const schedule = () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      if (!signal.aborted) react();
    });
  };
  for (const { listeners } of sources) {
    listeners.add(schedule);
    signal.addEventListener("abort", () => listeners.delete(schedule));
  }
  react();
}

/**
 * A cell that follows part of another, and changes only when that part's JSON does.
 * @template T, Part
 * @param {AbortSignal} signal @param {Cell<T>} source @param {(value: T) => Part} pick
 */
export function derived(signal, source, pick) {
  const cell = new Cell(pick(source.value));
  watch(signal, [source], () => {
    const part = pick(source.value);
    if (JSON.stringify(part) !== JSON.stringify(cell.value)) cell.set(part);
  });
  return cell;
}

/** The signal of what lasts as long as the page. */
export const FOREVER = new AbortController().signal;
