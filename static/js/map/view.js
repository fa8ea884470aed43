// The picture of the level: its camera, its two canvases, and the pointer and keys that steer it.

import { Camera } from "./camera.js";
import { watchGestures } from "./gestures.js";
import { Overlay } from "./overlay.js";
import { Renderer } from "./renderer.js";

const STILL_MS = 250;
const ARROWS = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };

/** The stylesheet's colours, by the names in the template's swatches. */
function readPalette(swatches) {
  const channels = (swatch) => getComputedStyle(swatch).color.match(/[\d.]+/g).slice(0, 3).map((value) => value / 255);
  return Object.fromEntries([...swatches.children].map((swatch) => [swatch.className.split("-")[1], channels(swatch)]));
}

export class View {
  camera = new Camera();
  /** Once someone has moved the camera, it stays where they put it. */
  steered = false;
  #parts;
  #map;
  #renderer;
  #overlay;
  #palette;
  #scene = null;
  #hovered = null;
  #pointer = null;
  #frame = 0;
  #stale = false;
  #moving = false;
  #settling;
  #drawnAt = 0;

  /** `map` has `selected`, `select(names)`, `reframe()` and `flip()`. */
  constructor(parts, map) {
    [this.#parts, this.#map] = [parts, map];
    this.#overlay = new Overlay(parts.overlay);
    this.#start();
    parts.solid.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for it back
      this.#use(null);
    });
    parts.solid.addEventListener("webglcontextrestored", () => this.#start());

    watchGestures(parts.overlay, {
      orbit: (right, down) => this.steer((camera) => camera.orbit(right, down)),
      pan: (right, down) => this.steer((camera) => camera.pan(right, down)),
      zoom: (factor, { x, y }) => this.steer((camera) => camera.zoomBy(factor, x, y)),
      tap: (at, how) => this.#tap(at, how),
      hover: (at) => this.#redraw({ solid: false, pointer: at }),
      box: (...drag) => this.#box(...drag),
    });
    parts.overlay.onkeydown = (event) => this.#key(event);
    parts.closer.onclick = () => this.steer((camera) => camera.zoomBy(1.5));
    parts.farther.onclick = () => this.steer((camera) => camera.zoomBy(1 / 1.5));
    parts.views.onchange = () => this.#look();
    new ResizeObserver(([{ contentRect: { width, height } }]) => {
      if (width && height) this.camera.set({ width, height });
      map.reframe();
    }).observe(parts.overlay);

    const repaint = () => {
      this.#palette = readPalette(parts.swatches);
      this.#redraw();
    };
    new MutationObserver(repaint).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
    repaint();
  }

  /** Gives new values to some of what the renderer and the overlay draw. */
  show(scene) {
    this.#scene = { ...this.#scene, ...scene };
    this.#redraw();
  }

  steer(move) {
    this.steered = true;
    move(this.camera);
    this.#moving = true;
    clearTimeout(this.#settling);
    this.#redraw({ pointer: null });
  }

  frame(bodies, options) {
    this.camera.frame(bodies, options);
    this.#redraw();
  }

  #start() {
    try {
      this.#use(Renderer.on(this.#parts.solid));
    } catch (error) {
      console.warn(`WebGL could not start, so the level is drawn from above. ${error.message}`);
      this.#use(null);
    }
  }

  #use(renderer) {
    const [solid, top] = this.#parts.views.querySelectorAll("input");
    this.#renderer = renderer;
    this.#parts.solid.hidden = solid.disabled = !renderer;
    solid.parentElement.title = renderer ? "" : "This browser has no WebGL";
    (renderer ? solid : top).checked = true;
    this.camera.set({ top: !renderer });
    this.#redraw();
  }

  #look() {
    this.camera.set({ top: this.#parts.views.querySelector(":checked").value === "top" });
    this.#map.reframe();
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [parts, letter, step] = [this.#parts, event.key.toLowerCase(), ARROWS[event.key]];
    const button = { "+": parts.closer, "=": parts.closer, "-": parts.farther, f: parts.fit, t: parts.views.querySelector("input:not(:checked)") }[letter];
    if (button) button.click();
    else if (step) this.steer((camera) => (event.shiftKey ? camera.pan(...step) : camera.orbit(...step)));
    else if (letter === "escape") this.#map.select([]);
    else if (letter === "b") this.#map.flip();
    else return;
    event.preventDefault();
  }

  #bodies = () => this.#scene?.figures.map(({ body }) => body) ?? [];

  #tap({ x, y }, { adding, slack }) {
    const { selected } = this.#map;
    const names = [...new Set(this.camera.bodiesAt(this.#bodies(), x, y, slack).map(({ name }) => name))];
    if (adding) return names.length && this.#map.select(selected.has(names[0]) ? [...selected].filter((name) => name !== names[0]) : [...selected, names[0]]);
    // Clicking again reaches the actor behind, and at last none.
    const current = selected.size === 1 ? names.indexOf([...selected][0]) : -1;
    this.#map.select(names.slice(current + 1, current + 2), { reveal: true });
  }

  #box(from, to, stage) {
    const [left, top] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    const [width, height] = [Math.abs(from.x - to.x), Math.abs(from.y - to.y)];
    this.#parts.box.hidden = stage !== "moving";
    this.#parts.box.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    if (stage !== "done") return;
    const inside = ({ centre, tone }) => {
      const { x, y, scale } = this.camera.project(centre);
      return tone !== "ground" && scale > 0 && x >= left && x <= left + width && y >= top && y <= top + height;
    };
    this.#map.select([...this.#map.selected, ...this.#bodies().filter(inside).map(({ name }) => name)]);
  }

  /** At most once a frame. A pointer that only hovers leaves the solid canvas alone. */
  #redraw({ solid = true, pointer = this.#pointer } = {}) {
    this.#stale ||= solid;
    this.#pointer = pointer;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#scene?.figures && this.camera.width > 1) this.#draw();
    });
  }

  /** The fine picture is drawn once the camera has rested, for longer where frames are slow. */
  #settleSoon() {
    const [now, last] = [performance.now(), this.#drawnAt];
    this.#drawnAt = now;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      [this.#moving, this.#drawnAt] = [false, 0];
      this.#redraw();
    }, STILL_MS + (last && Math.min(2 * (now - last), 1000)));
  }

  #draw() {
    const [at, was] = [this.#pointer, this.#hovered];
    const [nearest] = at ? this.camera.bodiesAt(this.#bodies(), at.x, at.y, 4) : [];
    this.#hovered = nearest?.tone === "ground" ? undefined : nearest;
    if (!this.#stale && this.#hovered === was) return;
    this.#parts.overlay.classList.toggle("is-pointing", Boolean(this.#hovered));
    const scene = { ...this.#scene, camera: this.camera, palette: this.#palette, moving: this.#moving };
    if (this.#stale) this.#renderer?.draw(scene);
    if (this.#stale && this.#moving) this.#settleSoon();
    this.#stale = false;
    this.#overlay.draw({ ...scene, hovered: this.#hovered, plain: !this.#renderer });
  }
}
