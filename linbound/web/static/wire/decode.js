// Turns a message into the event that it holds.

import { LAYOUTS } from "./events.js";

/** @import { Message } from "./envelope.js" */
/** @import { ServerEvent, Shape } from "./events.js" */

/**
 * Returns null for a status or an unknown code.
 * @param {Message} message
 * @returns {ServerEvent | null}
 */
export function decodeEvent(message) {
  const tagged = LAYOUTS[`${message.code} ${message.fields[0]}`];
  const layout = tagged ?? LAYOUTS[message.code];
  if (!layout) return null;
  const [event, header, content] = layout;
  return {
    event,
    ...Object.fromEntries(header.map((name) => [name, message[name]])),
    ...read(content, message.fields.slice(tagged ? 1 : 0)),
  };
}

/**
 * Takes from the front of `texts`.
 * @param {Shape} shape
 * @param {string[]} texts
 * @returns {any}
 */
function read(shape, texts) {
  if (shape === "string") return texts.shift() ?? "";
  if (shape === "number") return Number(texts.shift() ?? 0);
  if (shape === "boolean") return texts.shift() === "1";
  if (Array.isArray(shape)) {
    const [item] = shape;
    const width = typeof item === "string" ? 1 : Object.keys(item).length;
    const length = texts.length === 1 && !texts[0] ? 0 : Math.floor(texts.length / width);
    return Array.from({ length }, () => read(item, texts));
  }
  return Object.fromEntries(Object.entries(shape).map(([name, part]) => [name, read(part, texts)]));
}
