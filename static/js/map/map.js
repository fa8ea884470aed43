// <level-map>: keeps the level, the selection and the pending plan, and redraws when one changes.

import { toast } from "../shell.js";
import { Camera, shapesAt } from "./camera.js";
import { draw } from "./draw.js";
import { watchFiles } from "./files.js";
import { watchFinder } from "./finder.js";
import { watchGestures } from "./gestures.js";
import { describe, readChanges, readLevel } from "./marks.js";
import { sidePaper, topPaper } from "./paper.js";

const PAN_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const counted = (count) => `${count.toLocaleString("en")} ${count === 1 ? "actor" : "actors"}`;

class LevelMap extends HTMLElement {
  #camera = new Camera();
  #level = {};
  #marks = [];
  #byName = new Map();
  #changes = [];
  #kinds = new Map();
  #selected = new Set();
  #shapes = { top: [], side: [] };
  #hovered = null;
  #steered = false; // once someone has moved the camera, it stays where they put it
  #planKey = "";
  #frame = 0;
  #loading = Promise.resolve();
  #parts;
  #leaving;

  connectedCallback() {
    if (!this.#parts) this.#wire();
    this.#leaving = new AbortController();
    const { signal } = this.#leaving;
    for (const event of ["live-editors", "live-resync"]) {
      document.body.addEventListener(event, () => this.#refresh(), { signal });
    }
    document.addEventListener("htmx:afterSettle", () => this.#queue(() => this.#loadPlan()), { signal });
    this.#refresh();
  }

  disconnectedCallback() {
    this.#leaving.abort();
  }

  #wire() {
    const parts = Object.fromEntries([...this.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
    this.#parts = parts;
    for (const view of ["top", "side"]) {
      const fromSide = view === "side";
      watchGestures(parts[view], {
        pan: (right, down) => this.#steer((camera) => camera.pan(right, down, fromSide)),
        zoom: (factor, { x, y }) => this.#steer((camera) => camera.zoomBy(factor, x, fromSide ? undefined : y)),
        tap: (at, how) => this.#tap(view, at, how),
        hover: (at) => this.#hover(view, at),
        box: fromSide ? null : (...drag) => this.#box(...drag),
      });
    }
    watchFinder(parts.finder, parts.matches, {
      marks: () => this.#marks,
      isSelected: (mark) => this.#selected.has(mark.name),
      toggle: (mark) => {
        this.#toggle(mark.name);
        if (!this.#camera.sees(mark) || this.#camera.zoom < 0.04) this.#steer((camera) => camera.frame([mark], { span: 2000 }));
      },
    });
    watchFiles(parts, async () => {
      await this.#refresh();
      this.#select([]);
      this.#steered = false;
      this.#reframe();
    });
    parts.closer.onclick = () => this.#steer((camera) => camera.zoomBy(1.5));
    parts.farther.onclick = () => this.#steer((camera) => camera.zoomBy(1 / 1.5));
    parts.fit.onclick = () => this.#fitLevel();
    parts.clear.onclick = () => {
      this.#select([]);
      parts.top.focus();
    };
    parts.top.onkeydown = (event) => this.#key(event);
    new ResizeObserver(() => this.#reframe()).observe(parts.top.parentElement);
  }

  // Loading

  /** Loads run in turn, so a slow answer cannot overwrite a newer one. */
  #queue(load) {
    this.#loading = this.#loading.then(load).catch((error) => {
      // A lost connection has its own badge, and ends in a resync.
      if (error.name !== "TypeError" || !/fetch|load failed/i.test(error.message)) {
        toast(`The map could not be updated. ${error.message}`, "danger");
      }
    });
    return this.#loading;
  }

  async #fetch(suffix) {
    const response = await fetch(this.dataset.source + suffix);
    if (!response.ok || response.redirected) throw new Error("Reload the page.");
    return response.json();
  }

  #refresh() {
    return this.#queue(async () => {
      const level = await this.#fetch(`?have=${this.#level.revision ?? ""}`);
      if (level.marks) this.#showLevel(level);
      await this.#loadPlan();
    });
  }

  #showLevel(level) {
    this.#level = level;
    this.#marks = readLevel(level);
    this.#byName = new Map(this.#marks.map((mark) => [mark.name, mark]));
    this.#hovered = null;
    this.#parts.title.textContent = level.mapName || "Level";
    this.#parts.count.textContent = counted(this.#marks.length);
    this.#select([...this.#selected].filter((name) => this.#byName.has(name)));
    this.#reframe();
  }

  async #loadPlan() {
    const shown = [...document.querySelectorAll("[data-preview-session]")].at(-1)?.dataset;
    const key = shown?.previewSession ? `${shown.previewSession} ${shown.previewRevision} ${this.#level.revision}` : "";
    if (key === this.#planKey || !this.#level.glyphs) return;
    const rows = key ? (await this.#fetch(`/${shown.previewSession}`)).changes : [];
    this.#planKey = key;
    this.#changes = readChanges(rows, this.#level.glyphs, this.#byName);
    this.#kinds = new Map(this.#changes.filter((c) => c.before).map((c) => [c.before.name, c.kind]));
    this.classList.toggle("has-plan", rows.length > 0);
    this.#parts.legend.hidden = !rows.length;
    for (const item of this.#parts.legend.children) {
      const count = rows.filter(([kind]) => kind === item.dataset.kind).length;
      item.hidden = !count;
      item.querySelector("b").textContent = count.toLocaleString("en");
    }
    // Nobody should approve a change that is off the screen.
    if (!this.#plannedMarks().every((mark) => this.#camera.sees(mark))) this.#steered = false;
    this.#reframe();
  }

  #plannedMarks() {
    return this.#changes.flatMap(({ before, after }) => [before, after]).filter(Boolean);
  }

  // The camera

  #steer(move) {
    this.#steered = true;
    move(this.#camera);
    this.#redraw();
  }

  #fitLevel() {
    this.#camera.frame(this.#marks, { strays: 0.001 });
    this.#steered = this.#changes.length > 0;
    this.#redraw();
  }

  #reframe() {
    const { top, side } = this.#parts;
    Object.assign(this.#camera, { width: top.clientWidth, height: top.clientHeight, sideHeight: side.clientHeight });
    if (!this.#steered && this.#changes.length) this.#camera.frame(this.#plannedMarks(), { span: 1600 });
    else if (!this.#steered) this.#fitLevel();
    this.#redraw();
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { closer, farther } = this.#parts;
    const button = { "+": closer, "=": closer, "-": farther }[event.key];
    if (button) button.click();
    else if (PAN_KEYS[event.key]) this.#steer((camera) => camera.pan(...PAN_KEYS[event.key]));
    else if (event.key === "Escape") this.#select([]);
    else if (event.key.toLowerCase() !== "f") return;
    else if (this.#selected.size) this.#steer((camera) => camera.frame(this.#selectedMarks()));
    else this.#fitLevel();
    event.preventDefault();
  }

  // The selection

  #selectedMarks() {
    return [...this.#selected].map((name) => this.#byName.get(name));
  }

  #tap(view, { x, y }, { adding, slack }) {
    const names = shapesAt(this.#shapes[view], x, y, slack).map(({ mark }) => mark.name);
    if (adding) return names.length && this.#toggle(names[0]);
    // Clicking again reaches the actor underneath.
    const current = this.#selected.size === 1 ? names.indexOf([...this.#selected][0]) : -1;
    this.#select(names.length ? [names[(current + 1) % names.length]] : []);
  }

  #hover(view, at) {
    const mark = (at && shapesAt(this.#shapes[view], at.x, at.y, 4)[0]?.mark) ?? null;
    if (mark === this.#hovered) return;
    this.#hovered = mark;
    this.classList.toggle("is-pointing", Boolean(mark));
    this.#redraw();
  }

  #box(from, to, stage) {
    const [left, top] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
    const [width, height] = [Math.abs(from.x - to.x), Math.abs(from.y - to.y)];
    this.#parts.box.hidden = stage !== "moving";
    this.#parts.box.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    if (stage !== "done") return;
    const inside = ({ x, y, mark }) => mark.glyph.tone !== "ground" && x >= left && x <= left + width && y >= top && y <= top + height;
    this.#select([...this.#selected, ...this.#shapes.top.filter(inside).map(({ mark }) => mark.name)]);
  }

  #toggle(name) {
    const others = [...this.#selected].filter((other) => other !== name);
    this.#select(this.#selected.has(name) ? others : [...others, name]);
  }

  #select(names) {
    const wanted = new Set(names.filter((name) => this.#byName.has(name)));
    this.#selected = wanted;
    // One field for all, since Django refuses a form of over 1,000.
    this.#parts.selected.value = JSON.stringify([...wanted]);
    this.#parts.clear.hidden = !wanted.size;
    const line = selectionLine(this.#selectedMarks());
    if (this.#parts.selection.textContent !== line) this.#parts.selection.textContent = line;
    this.#redraw();
  }

  // Drawing

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#camera.width && this.#camera.height) this.#draw();
    });
  }

  #draw() {
    const camera = this.#camera;
    const near = (mark) => mark && camera.sees(mark, 24);
    const scene = {
      camera,
      marks: this.#marks.filter(near),
      changes: this.#changes.filter(({ before, after }) => near(before) || near(after)),
      kinds: this.#kinds,
      signs: this.#level.signs,
      selected: this.#selected,
      hovered: this.#hovered,
    };
    this.#shapes.top = draw(this.#parts.top, { ...scene, project: camera.fromAbove, paper: topPaper(camera), named: true });
    if (!camera.sideHeight) return;
    this.#shapes.side = draw(this.#parts.side, { ...scene, project: camera.fromSide, paper: sidePaper(camera) });
  }
}

function selectionLine(marks) {
  if (!marks.length) return "Nothing selected. Click an actor; Shift adds more, or drags a box.";
  if (marks.length === 1) return `Selected ${marks[0].label}: ${describe(marks[0])}`;
  const names = marks.slice(0, 6).map((mark) => mark.label).join(", ");
  return `Selected ${counted(marks.length)}: ${names}${marks.length > 6 ? "…" : ""}`;
}

customElements.define("level-map", LevelMap);
