// Puts each name beside its shape where there is room, and leaves it out where there is none.

import { svg } from "./svg.js";

const LINE = 12;
const LONGEST = 24;
const ruler = document.createElement("canvas").getContext("2d");

export const boxOf = ({ x, y, rx, ry }) => [x - rx, y - ry, x + rx, y + ry];
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function spots({ x, y, rx, ry, mark }, width) {
  if (mark.glyph.tone === "ground") return [[x + rx - width - 6, y + ry - LINE - 4]];
  const [right, left, above, below] = [x + rx + 4, x - rx - 4 - width, y - ry - 3 - LINE, y + ry + 3];
  const [middle, centre] = [y - LINE / 2, x - width / 2];
  return [[right, middle], [centre, below], [left, middle], [centre, above], [right - 4, below], [left + 4, above]];
}

/** `wanted` is in order of importance. A name marked `firm` may cover a shape, but no other name. */
export function labels(wanted, obstacles, { width, height }) {
  ruler.font = `600 10.5px ${getComputedStyle(document.body).fontFamily}`;
  const [taken, drawn] = [[], []];
  for (const { shape, style = "", firm } of wanted) {
    const letters = [...shape.mark.label];
    const name = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : shape.mark.label;
    const length = ruler.measureText(name).width;
    const open = spots(shape, length)
      .map(([x, y]) => [x, y, x + length, y + LINE])
      .filter((box) => box[0] > 38 && box[1] > 16 && box[2] < width - 2 && box[3] < height - 2)
      .filter((box) => !taken.some((other) => overlap(box, other)));
    const box = open.find((spot) => !obstacles.some((other) => overlap(spot, other))) ?? (firm && open[0]);
    if (!box) continue;
    taken.push([box[0] - 5, box[1] - 1, box[2] + 5, box[3] + 1]);
    drawn.push(svg("text", { class: `name ${style}`, x: box[0], y: box[3] - 2.5 }, name));
  }
  return drawn;
}
