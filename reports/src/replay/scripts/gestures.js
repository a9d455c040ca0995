// Mouse, pen and touch on the map: drag, pinch, wheel and tap.

/**
 * @typedef {object} Gestures Positions are pixels from the element's top left.
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, x: number, y: number) => void} zoom
 * @property {(x: number, y: number, reach: number) => void} tap
 */

/** Pixels that a pointer may move and still tap. */
const TAP_SLACK = 5;
/** Pixels by which a tap may miss. */
const TAP_REACH = { mouse: 10, finger: 22 };
/** Pixels in a wheel's step, by `deltaMode`: a pixel, a line or a page. */
const WHEEL_STEPS = [1, 32, 400];

/**
 * @param {HTMLElement} element
 * @param {Gestures} on
 */
export function watchGestures(element, on) {
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let dragged = false;

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    dragged = pointers.size > 1;
  });
  element.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const from = pointers.get(pointerId);
    if (!from || (!dragged && Math.hypot(x - from.x, y - from.y) < TAP_SLACK)) return;
    dragged = true;
    const other = [...pointers.values()].find((pointer) => pointer !== from);
    pointers.set(pointerId, { x, y });
    on.pan((x - from.x) / pointers.size, (y - from.y) / pointers.size);
    if (!other) return;
    const before = Math.hypot(from.x - other.x, from.y - other.y);
    const after = Math.hypot(x - other.x, y - other.y);
    if (before > 0 && after > 0) on.zoom(after / before, (x + other.x) / 2, (y + other.y) / 2);
  });
  element.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || dragged) return;
    const reach = event.pointerType === "touch" ? TAP_REACH.finger : TAP_REACH.mouse;
    on.tap(event.offsetX, event.offsetY, reach);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as small steps with Ctrl held.
      const pixels = event.deltaY * WHEEL_STEPS[event.deltaMode] * (event.ctrlKey ? 4 : 1);
      on.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    },
    { passive: false },
  );
}
