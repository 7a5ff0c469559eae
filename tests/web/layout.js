// Returns what is wrong with the layout of the page as it is now, in words.
async ({ leastControl, leastField, panels }) => {
  const frame = window.nextFrame ?? requestAnimationFrame;
  await new Promise((done) => frame(() => frame(done)));
  const faults = new Set();
  const root = document.querySelector("dialog[open]") ?? document.body;
  const field = root.querySelector(".bt-field");
  const within = (parent) =>
    [...parent.querySelectorAll("*")].flatMap((each) =>
      each.shadowRoot ? [each, ...within(each.shadowRoot)] : each,
    );
  const shown = within(root).filter((each) => each.checkVisibility({ visibilityProperty: true }));
  const boxOf = (element) => element.getBoundingClientRect();
  const report = (element, fault) => {
    const words = (element.ariaLabel ?? element.textContent).slice(0, 24);
    faults.add(`${element.localName}.${element.classList} "${words}" ${fault}`);
  };

  function checkControl(control) {
    if (!field) control.scrollIntoView({ block: "center" });
    const box = control.getClientRects()[0];
    if (Math.min(box.width, box.height) < (field || control.closest(".frame, .board") ? leastControl : 12) - 0.5) {
      report(control, `is ${Math.round(box.width)} by ${Math.round(box.height)}`);
    }
    if (box.left < -1 || box.right > innerWidth + 1) report(control, "is off the side");
    if (field && (box.top < -1 || box.bottom > innerHeight + 1)) report(control, "is off screen");
    const points = field ? [0.5, 0.2, 0.8] : [0.5];
    for (const share of points) {
      const [x, y] = [box.left + box.width * share, box.top + box.height * 0.5];
      const top = control.getRootNode().elementFromPoint(x, y);
      if (!control.contains(top)) report(control, `is under ${top?.localName}.${top?.classList}`);
    }
  }

  function checkText(node) {
    const owner = node.parentElement;
    const range = new Range();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    const letters = node.data.trim().length;
    const lines = new Set([...range.getClientRects()].map(({ top }) => top)).size;
    if (lines > 1 && letters / lines < 3) report(owner, "is squeezed into a column");
    for (let parent = owner; parent; parent = parent.parentElement) {
      const style = getComputedStyle(parent);
      const box = boxOf(parent);
      if (style.overflowX === "visible") continue;
      if (text.left >= box.left - 1 && text.right <= box.right + 1) continue;
      if (style.textOverflow !== "ellipsis") report(owner, "is cut off");
      else if (box.width < 1.5 * Number.parseFloat(style.fontSize)) report(owner, "is lost");
      return;
    }
    if (text.right > innerWidth + 1) report(owner, "is off the side");
  }

  function checkBattle() {
    const { width, height } = boxOf(field);
    if (Math.min(width, height) < leastField) report(field, `is ${width} by ${height}`);
    const parts = shown.filter((each) => each.matches(panels));
    for (const [index, one] of parts.entries()) {
      for (const other of parts.slice(index + 1)) {
        const [a, b] = [boxOf(one), boxOf(other)];
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 1) report(one, `overlaps .${other.classList}`);
      }
    }
  }

  for (const element of shown) {
    if (element.matches("button, a, input, select, .bt-dial, .bt-power")) checkControl(element);
    if (element.matches("option, svg *")) continue;
    for (const node of element.childNodes) {
      if (node instanceof Text && node.data.trim()) checkText(node);
    }
  }
  if (field) checkBattle();
  for (const element of [document.documentElement, root, ...shown]) element.scrollTop = 0;
  return [...faults];
};
