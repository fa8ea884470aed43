// What lies under and around the actors: the grid, its numbers, the axes and the scale bar.

import { path, svg } from "./svg.js";

/** The smallest of 1, 2, 5, 10, 20... centimetres that covers this many pixels. */
function roundLength(pixels, zoom) {
  const power = 10 ** Math.floor(Math.log10(pixels / zoom));
  return power * [1, 2, 5, 10].find((step) => power * step * zoom >= pixels * 0.999);
}

function multiples(step, middle, reach) {
  const first = Math.ceil((middle - reach) / step);
  return Array.from({ length: Math.floor((middle + reach) / step) - first + 1 }, (_, i) => (first + i) * step);
}

const crisp = (pixel) => Math.round(pixel) + 0.5;
const number = (value) => String(value).replace("-", "−");
const text = (style, x, y, words, anchor = "start") => svg("text", { class: style, x, y, "text-anchor": anchor }, words);

function grid(style, columns, rows, width, height) {
  const lines = [...columns.map((x) => `M${crisp(x)} 0V${height}`), ...rows.map((y) => `M0 ${crisp(y)}H${width}`)];
  return path(style, lines.join(""));
}

export function topPaper(camera) {
  const { width, height, zoom, column, row } = camera;
  const step = roundLength(64, zoom);
  const ys = (every) => multiples(every, camera.y, width / 2 / zoom);
  const xs = (every) => multiples(every, camera.x, height / 2 / zoom);
  const lines = (style, every) => grid(style, ys(every).map(column), xs(every).map(row), width, height);
  const [bar, foot] = [step * zoom, height - 14];
  return {
    under: [lines("grid", step / 5), lines("grid major", step), grid("grid origin", [column(0)], [row(0)], width, height)],
    over: [
      ...xs(step).filter((x) => row(x) > 30 && row(x) < height - 70).map((x) => text("tick", 6, row(x) - 3, number(x))),
      ...ys(step).filter((y) => column(y) < width - 44).map((y) => text("tick", column(y) + 4, 13, number(y))),
      path("ruler axis-x", `M16 ${foot}v-26m-3 4l3-4l3 4`),
      path("ruler axis-y", `M16 ${foot}h26m-4-3l4 3l-4 3`),
      text("axis axis-x", 16, foot - 31, "X", "middle"),
      text("axis axis-y", 47, foot + 4, "Y"),
      path("ruler", `M76 ${foot - 5}v5h${bar}v-5`),
      text("tick scale", 76 + bar / 2, foot - 5, step < 100 ? `${step} cm` : `${(step / 100).toLocaleString("en")} m`, "middle"),
    ],
  };
}

export function sidePaper(camera) {
  const { width, sideHeight: height, column, sideRow } = camera;
  const zoom = camera.zoom * camera.squash;
  const middle = camera.ground + (camera.groundAt - height / 2) / zoom;
  const zs = multiples(roundLength(28, zoom), middle, height / 2 / zoom);
  const ys = multiples(roundLength(64, camera.zoom), camera.y, width / 2 / camera.zoom);
  return {
    under: [grid("grid major", ys.map(column), zs.map(sideRow), width, height), grid("grid origin", [], [sideRow(0)], width, height)],
    over: [
      ...zs.filter((z) => sideRow(z) > 12).map((z) => text("tick", 6, sideRow(z) - 3, number(z))),
      text("tick", width - 54, 16, "From the side", "end"),
      text("axis axis-z", width - 32, 16, "Z↑", "end"),
      text("axis axis-y", width - 8, 16, "Y→", "end"),
    ],
  };
}
