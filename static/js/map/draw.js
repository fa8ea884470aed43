// Draws one view: its actors, the selection and the pending plan.

import { boxOf, labels } from "./labels.js";
import { path, svg } from "./svg.js";

// Past these counts, shapes merge into a few paths of plain blocks, and only the chosen have names.
const MOST_DETAILED = 500;
const MOST_NAMED = 160;

function outline(shape, style, attributes) {
  const { x, y, w, h, angle, mark } = shape;
  const transform = `translate(${x} ${y}) rotate(${angle}) scale(${w / 100} ${h / 100})`;
  return path(`glyph tone-${mark.glyph.tone} ${style}`, shape.path, { transform, ...attributes });
}

/** One path for each tone, with one block for each few pixels that hold an actor. */
function blocks(shapes, style, zoom) {
  const tones = new Map();
  for (const { x, y, mark } of shapes) {
    if (!tones.has(mark.glyph.tone)) tones.set(mark.glyph.tone, new Map());
    const side = Math.max(2, Math.min(10, Math.round(Math.min(mark.width, mark.length) * zoom)));
    const [left, top] = [Math.round(x - side / 2), Math.round(y - side / 2)];
    const [cells, cell] = [tones.get(mark.glyph.tone), (left >> 1) * 8192 + (top >> 1)];
    if (!cells.has(cell)) cells.set(cell, `M${left} ${top}h${side}v${side}h${-side}z`);
  }
  return [...tones].map(([tone, cells]) => path(`blocks tone-${tone} ${style}`, [...cells.values()].join("")));
}

function actors(shapes, styleOf, zoom) {
  const detailed = (shape) => outline(shape, styleOf(shape.mark), { "data-name": shape.mark.name });
  if (shapes.length <= MOST_DETAILED) return shapes.map(detailed);
  const large = new Set(shapes.filter(({ w, h }) => Math.max(w, h) > 24).slice(0, MOST_DETAILED));
  return [...[...large].map(detailed), ...blocks(shapes.filter((shape) => !large.has(shape)), "", zoom)];
}

function brackets({ x, y, rx, ry }) {
  const corner = (sx, sy) => `M${x + sx * (rx + 3)} ${y + sy * (ry - 1)}v${sy * 4}h${-sx * 4}`;
  return corner(1, 1) + corner(1, -1) + corner(-1, 1) + corner(-1, -1);
}

/** It stops at the ghost's edge where there is room, so that its head stands clear. */
function arrow(from, ghost) {
  const heading = Math.atan2(ghost.y - from.y, ghost.x - from.x);
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const edge = Math.min(ghost.rx / Math.abs(cos), ghost.ry / Math.abs(sin)) + 2;
  const short = Math.hypot(ghost.x - from.x, ghost.y - from.y) > edge + 12 ? edge : 0;
  const to = { x: ghost.x - short * cos, y: ghost.y - short * sin };
  const barb = (turn) => `${to.x - 7 * Math.cos(heading + turn)} ${to.y - 7 * Math.sin(heading + turn)}`;
  return `M${from.x} ${from.y}L${to.x} ${to.y}M${barb(0.5)}L${to.x} ${to.y}L${barb(-0.5)}`;
}

/** An arc around the shape from the old heading to the new, the short way. */
function turn(from, to) {
  const sweep = ((to.angle - from.angle + 540) % 360) - 180;
  const radius = Math.min(Math.hypot(to.w, to.h) / 2, 60) + 6;
  const at = (degrees, r = radius) => {
    const angle = (degrees * Math.PI) / 180;
    return `${to.x + r * Math.sin(angle)} ${to.y - r * Math.cos(angle)}`;
  };
  const end = from.angle + sweep;
  const back = end - (Math.sign(sweep) * 300) / radius;
  const arc = `M${at(from.angle)}A${radius} ${radius} 0 0 ${Number(sweep > 0)} ${at(end)}`;
  return `${arc}M${at(back, radius - 3.5)}L${at(end)}L${at(back, radius + 3.5)}`;
}

function change({ kind, before, after, reshaped }, signs, obstacles) {
  const shape = after ?? before;
  const drawn = after && reshaped ? [outline(after, `is-ghost is-${kind}`)] : [];
  const travels = kind === "moved" && Math.hypot(after.x - before.x, after.y - before.y) > 2;
  const turns = before && after && before.angle !== after.angle;
  if (travels) drawn.push(path("sign is-moved", arrow(before, after)));
  if (turns) drawn.push(path("sign is-turned", turn(before, after)));
  if (!travels && !turns) {
    const [x, y] = kind === "deleted" ? [shape.x, shape.y] : [shape.x + shape.rx + 5, shape.y - shape.ry - 5];
    // A move that this view cannot show is straight up or down, or else along the line of sight.
    const angle = kind === "moved" ? 90 * Math.sign(before.mark.z - after.mark.z) : 0;
    const scale = kind === "deleted" ? Math.min(Math.max(shape.rx, shape.ry, 6) / 6, 3) : 0.85;
    drawn.push(path(`sign is-${kind}`, signs[kind], { transform: `translate(${x} ${y}) rotate(${angle}) scale(${scale})` }));
    if (angle) drawn.push(svg("text", { class: "axis is-moved", x: x + 5, y: y + 4 }, "Z"));
    obstacles.push(boxOf({ x, y, rx: angle ? 12 : 6, ry: 6 }));
  }
  if (shape.mark.glyph.tone !== "ground") obstacles.push(boxOf(shape));
  return drawn;
}

/** Replaces what `element` shows, and returns the shapes for hit testing. */
export function draw(element, { camera, project, paper, named, marks, changes, kinds, signs, selected, hovered }) {
  const shapes = marks.map(project);
  const chosen = selected.size ? shapes.filter(({ mark }) => selected.has(mark.name)) : [];
  const planned = changes.map((c) => ({ ...c, before: c.before && project(c.before), after: c.after && project(c.after) }));
  const roomy = shapes.length <= MOST_NAMED;
  const obstacles = roomy ? shapes.filter(({ mark }) => mark.glyph.tone !== "ground").map(boxOf) : [];

  const styleOf = ({ name }) => (kinds.has(name) ? `is-${kinds.get(name)}` : selected.has(name) ? "is-selected" : "");
  const layers = [paper.under, actors(shapes, styleOf, camera.zoom)];
  if (planned.length <= MOST_DETAILED) {
    layers.push(planned.flatMap((one) => change(one, signs, obstacles)));
  } else {
    for (const [kind, group] of Map.groupBy(planned, (one) => one.kind)) {
      layers.push(blocks(group.map((one) => one.after ?? one.before), `is-${kind}`, camera.zoom));
    }
  }
  layers.push([path("brackets", chosen.map(brackets).join(""))]);

  if (named) {
    const wanted = new Map();
    const want = (shape, style, firm) => wanted.has(shape.mark.name) || wanted.set(shape.mark.name, { shape, style, firm });
    const padded = (shape) => ({ ...shape, rx: shape.rx + 3, ry: shape.ry + 3 });
    for (const one of planned.slice(0, 40)) want(padded(one.after ?? one.before), `strong is-${one.kind}`, true);
    if (hovered && camera.sees(hovered)) want(padded(project(hovered)), "strong", true);
    for (const shape of chosen.slice(0, 40)) want(padded(shape), "strong is-selected", true);
    if (roomy) for (const shape of shapes) want(shape);
    layers.push(labels([...wanted.values()], obstacles, camera));
  }
  element.replaceChildren(...layers.flat(), ...paper.over);
  return shapes;
}
