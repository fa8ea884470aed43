// Turns mouse, pen and touch input on the view into orbit, pan, zoom, tap, hover and box.

const DRAG_PIXELS = 4;

export function watchGestures(element, { orbit, pan, zoom, tap, hover, box }) {
  const pointers = new Map();
  let press = null;

  const point = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, point(event));
    press = { from: point(event), dragged: pointers.size > 1, boxing: event.shiftKey, panning: event.button > 0 || event.ctrlKey || event.metaKey };
  });

  element.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), point(event)];
    if (!was) return hover(now);
    press.dragged ||= apart(press.from, now) > DRAG_PIXELS * (event.pointerType === "touch" ? 2 : 1);
    if (!press.dragged) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pointer) => pointer !== now);
    if (other) {
      pan((now.x - was.x) / 2, (now.y - was.y) / 2);
      zoom(apart(now, other) / (apart(was, other) || 1), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
    } else if (press.boxing) box(press.from, now, "moving");
    else (press.panning ? pan : orbit)(now.x - was.x, now.y - was.y);
  });

  const release = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const done = event.type === "pointerup";
    if (press.dragged && press.boxing) box(press.from, point(event), done ? "done" : "cancelled");
    if (done && !press.dragged && event.button === 0) {
      const adding = event.shiftKey || event.ctrlKey || event.metaKey;
      tap(point(event), { adding, slack: event.pointerType === "touch" ? 14 : 4 });
    }
  };
  element.addEventListener("pointerup", release);
  element.addEventListener("pointercancel", release);
  element.addEventListener("contextmenu", (event) => event.preventDefault()); // the right button pans
  element.addEventListener("pointerleave", () => hover(null));

  const wheel = (event) => {
    event.preventDefault();
    // A touchpad's pinch arrives as small steps with Ctrl; some mice count in lines.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    zoom(Math.exp(-Math.max(-200, Math.min(200, pixels)) / 400), point(event));
  };
  element.addEventListener("wheel", wheel, { passive: false });
}
