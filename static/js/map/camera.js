// From centimetres to pixels. Both views have Y to the right, so they pan and zoom as one.

const ZOOM = { least: 1e-7, most: 8 };
const SYMBOL = 18;
const SMALLEST = 7;
const MARGIN = 44;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The range of the values. Of many, the few strays at either end are left out. */
function range(values, strays) {
  const sorted = Float64Array.from(values).sort();
  const skip = Math.floor(sorted.length * strays);
  return [sorted[skip], sorted[sorted.length - 1 - skip]];
}

export class Camera {
  x = 0;
  y = 0;
  zoom = 0.1;
  ground = 0; // the height that stays put in the side view while zooming,
  groundAt = 100; // and its pixel row
  squash = 1; // heights shrink where the side view is too low for them
  width = 0;
  height = 0;
  sideHeight = 0;

  column = (y) => this.width / 2 + (y - this.y) * this.zoom;
  row = (x) => this.height / 2 - (x - this.x) * this.zoom;
  sideRow = (z) => this.groundAt - (z - this.ground) * this.zoom * this.squash;

  pan(right, down, fromSide = false) {
    this.y -= right / this.zoom;
    if (fromSide) this.groundAt += down;
    else this.x += down / this.zoom;
  }

  zoomBy(factor, column = this.width / 2, row = this.height / 2) {
    const [right, down] = [column - this.width / 2, row - this.height / 2];
    this.pan(-right, -down);
    this.zoom = clamp(this.zoom * factor, ZOOM.least, ZOOM.most);
    this.pan(right, down);
  }

  frame(marks, { span = 600, strays = 0 } = {}) {
    if (!marks.length) return;
    const [back, front] = range(marks.flatMap((m) => [m.x - m.reachX, m.x + m.reachX]), strays);
    const [left, right] = range(marks.flatMap((m) => [m.y - m.reachY, m.y + m.reachY]), strays);
    const [low, high] = range(marks.flatMap((m) => [m.middle - m.height / 2, m.middle + m.height / 2]), strays);
    const fitting = (pixels, length) => Math.max(pixels - 2 * MARGIN, pixels * 0.8, 1) / Math.max(length, span);
    this.x = (back + front) / 2;
    this.y = (left + right) / 2;
    this.zoom = clamp(Math.min(fitting(this.width, right - left), fitting(this.height, front - back)), ZOOM.least, ZOOM.most);
    this.squash = Math.min(1, Math.max(this.sideHeight - 36, 20) / ((high - low) * this.zoom));
    this.ground = range(marks.map((m) => m.z), 0.25)[0];
    this.groundAt = this.sideHeight - 18 - (this.ground - low) * this.zoom * this.squash;
  }

  sees(mark, margin = 0) {
    return (
      Math.abs(mark.y - this.y) - mark.reachY < (this.width / 2 + margin) / this.zoom &&
      Math.abs(mark.x - this.x) - mark.reachX < (this.height / 2 + margin) / this.zoom
    );
  }

  /** A mark's place on screen: its middle, size and angle, and the half sizes of its upright box. */
  fromAbove = (mark) => {
    const { size, turns } = mark.glyph;
    const pixels = (length, symbol) => (size ? Math.max(length * this.zoom, 3) : symbol);
    const grow = size ? Math.max(1, SMALLEST / pixels(Math.max(mark.width, mark.length))) : 1;
    return {
      mark,
      x: this.column(mark.y) + mark.fan[0],
      y: this.row(mark.x) + mark.fan[1],
      w: pixels(mark.width, SYMBOL) * grow,
      h: pixels(mark.length, SYMBOL) * grow,
      angle: turns ? mark.yaw : 0,
      rx: (pixels(mark.reachY * 2, SYMBOL) * grow) / 2,
      ry: (pixels(mark.reachX * 2, SYMBOL) * grow) / 2,
      path: mark.glyph.top,
    };
  };

  fromSide = (mark) => {
    const w = mark.glyph.size ? Math.max(mark.across * this.zoom, 3) : 14;
    const h = mark.glyph.size ? Math.max(mark.height * this.zoom * this.squash, 3) : 14;
    const [x, y] = [this.column(mark.y), this.sideRow(mark.middle)];
    return { mark, x, y, w, h, angle: 0, rx: w / 2, ry: h / 2, path: mark.glyph.side };
  };
}

/** The shapes under a point, likeliest first. A floor answers only at its edge. */
export function shapesAt(shapes, x, y, slack) {
  const hits = [];
  for (const shape of shapes) {
    const [dx, dy] = [x - shape.x, y - shape.y];
    if (Math.abs(dx) > shape.rx + slack || Math.abs(dy) > shape.ry + slack) continue;
    const [sin, cos] = [Math.sin, Math.cos].map((f) => f((shape.angle * Math.PI) / 180));
    const outside = Math.max(Math.abs(dx * cos + dy * sin) - shape.w / 2, Math.abs(dy * cos - dx * sin) - shape.h / 2);
    if (outside > slack || (shape.mark.glyph.tone === "ground" && outside < -slack)) continue;
    hits.push({ shape, distance: Math.hypot(dx, dy) + Math.max(shape.w, shape.h) / 2 + Math.max(outside, 0) * 4 });
  }
  return hits.sort((a, b) => a.distance - b.distance).map((hit) => hit.shape);
}
