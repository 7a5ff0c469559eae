export const buttons = true;

/** @type {(board: HTMLElement, tools: any) => (view: any) => HTMLElement} */
export default (_board, { h }) =>
  (view) =>
    h("pre", {}, view.text);
