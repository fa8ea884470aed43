// Turns five frames a second into motion at the screen's own rate.

import { between, create, paint } from "./draw.js";

const EASE_MS = 220; // a little over the gap between frames, so that a late one causes no pause
const BLINK_MS = 140;
const SAME_BLINK_MS = 1000; // each blink is announced in several frames
const SHUT = 1.2;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

// Breath and jitter only move a shape; a change of size is a change of expression.
function resized(from, to) {
  return Object.keys(to.props).some((key) => Math.abs(to.props[key] - from.props[key]) > 1);
}

function blinked(shape, closure) {
  const { ry } = shape.props;
  return { ...shape, props: { ...shape.props, ry: ry + (SHUT - ry) * closure } };
}

export class Puppet {
  #svg;
  #parts = new Map();
  #moving = [];
  #movedAt = 0;
  #blinkAt = -Infinity;
  #request = 0;

  constructor(svg) {
    this.#svg = svg;
  }

  setScene(scene) {
    const shapes = scene.filter(({ id }) => id !== "background"); // the page is the background
    const known = shapes.length === this.#parts.size && shapes.every(({ id, type }) => this.#parts.get(id)?.to.type === type);
    if (!known) {
      this.#parts = new Map(shapes.map((shape) => [shape.id, { element: create(shape), shown: shape, to: shape }]));
      this.#svg.replaceChildren(...[...this.#parts.values()].map(({ element }) => element));
    }
    this.#moveTo(shapes);
  }

  update(shapes) {
    const known = shapes.filter(({ id }) => this.#parts.has(id));
    if (stillness.matches && !known.some((shape) => resized(this.#parts.get(shape.id).to, shape))) return;
    this.#moveTo(known);
  }

  blinkIn(delay) {
    const at = performance.now() + delay;
    if (!stillness.matches && at - this.#blinkAt > SAME_BLINK_MS) this.#blinkAt = at;
  }

  #moveTo(shapes) {
    const parts = shapes.map((to) => {
      const part = this.#parts.get(to.id);
      return Object.assign(part, { from: part.shown, to });
    });
    // Parts that a batch leaves out may not have been painted yet, in a hidden tab.
    this.#moving = [...new Set([...this.#moving.filter((part) => !part.painted), ...parts])];
    this.#movedAt = performance.now();
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const now = performance.now();
    const share = stillness.matches ? 1 : Math.min((now - this.#movedAt) / EASE_MS, 1);
    const blink = (now - this.#blinkAt) / BLINK_MS;
    const closure = blink > 0 && blink < 1 ? Math.min(1.3 * Math.sin(Math.PI * blink), 1) : 0;
    for (const part of this.#moving) {
      part.shown = between(part.from, part.to, share);
      part.painted = true;
      paint(part.element, part.to.id.endsWith("_eye") ? blinked(part.shown, closure) : part.shown);
    }
    this.#request = share < 1 || blink < 1 ? requestAnimationFrame(() => this.#draw()) : 0;
  }
}
