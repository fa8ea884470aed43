// Stand-ins for meshes, which Callboard never sees. Each fills a unit box, and is stretched to an
// actor's bounds. A vertex is its place, its normal, its place on its face, and a brightness.

export const VERTEX_FLOATS = 9;
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];

/** A face of four points, wound so that it looks outward. A round side has no upright seams. */
function quad(points, shade, places = CORNERS) {
  const [u, v] = [[2, 0], [3, 1]].map(([to, from]) => points[to].map((value, n) => value - points[from][n]));
  const normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  return [0, 1, 2, 0, 2, 3].flatMap((n) => [...points[n], ...normal, ...places[n], shade]);
}

/** From one corner to another, with heights from 0 to 1. */
function box([x0, x1], [y0, y1], [low, high], shade = 1) {
  const ring = (z) => [[x0, y0, z - 0.5], [x1, y0, z - 0.5], [x1, y1, z - 0.5], [x0, y1, z - 0.5]];
  const [under, over] = [ring(low), ring(high)];
  const sides = [0, 1, 2, 3].flatMap((n) => quad([under[n], under[(n + 1) % 4], over[(n + 1) % 4], over[n]], shade));
  return [...sides, ...quad(over, shade), ...quad(under.toReversed(), shade)];
}

const SEAMLESS = Array(4).fill([0.5, 0.5]);

/** Turns an outline of [radius, height] pairs about the upright axis. */
function lathe(sides, outline, shade = 1) {
  const rings = [[0, outline[0][1]], ...outline, [0, outline.at(-1)[1]]];
  const at = ([radius, z], n) => [radius * Math.cos((2 * Math.PI * n) / sides), radius * Math.sin((2 * Math.PI * n) / sides), z - 0.5];
  const band = (low, high) => Array.from({ length: sides }, (_, n) => quad([at(low, n), at(low, n + 1), at(high, n + 1), at(high, n)], shade, SEAMLESS)).flat();
  return rings.slice(1).flatMap((high, n) => (high[0] || rings[n][0] ? band(rings[n], high) : []));
}

const arc = (steps, low = 0, radius = 0.5) =>
  Array.from({ length: steps + 1 }, (_, n) => [n % steps ? radius * Math.sin((Math.PI * n) / steps) : 0, low + ((1 - low) * (1 - Math.cos((Math.PI * n) / steps))) / 2]);
const ALL = [-0.5, 0.5];
const ENDS = [[-0.48, -0.38], [0.38, 0.48]];
const legs = (top) => ENDS.flatMap((x) => ENDS.flatMap((y) => box(x, y, [0, top], 0.8)));
/** Lays a shape on its side, so that its top points along X. */
const forward = (vertices) => vertices.map((_, n) => vertices[n + ([2, -1, -1, 2, -1, -1][n % VERTEX_FLOATS] ?? 0)]);

const BLOCK = box(ALL, ALL, [0, 1]);
const BALL = lathe(12, arc(6));
const GEM = lathe(4, arc(2));
const CONE = lathe(14, [[0.5, 0], [0, 1]]);
const POINTER = forward(lathe(8, [[0.36, 0], [0, 1]]));
const BEAM = forward(lathe(8, [[0.1, 0], [0.45, 1]]));
const TABLE = [...box(ALL, ALL, [0.86, 1]), ...legs(0.86)];
const trunk = (top) => lathe(6, [[0.08, 0], [0.06, top]], 0.6);

const form = (tone, vertices) => ({ tone, vertices });

export const FORMS = {
  floor: form("ground", BLOCK),
  wall: form("built", BLOCK),
  cube: form("built", BLOCK),
  mesh: form("built", BLOCK),
  crate: form("prop", BLOCK),
  door: form("prop", BLOCK),
  sphere: form("built", BALL),
  cone: form("built", CONE),
  cylinder: form("built", lathe(16, [[0.5, 0], [0.5, 1]])),
  pillar: form("built", lathe(12, [[0.5, 0], [0.5, 0.05], [0.38, 0.08], [0.35, 0.92], [0.5, 0.95], [0.5, 1]])),
  barrel: form("prop", lathe(12, [[0.4, 0], [0.5, 0.3], [0.5, 0.7], [0.4, 1]])),
  rock: form("built", lathe(7, [[0.44, 0], [0.5, 0.35], [0.38, 0.78], [0.17, 1]], 0.85)),
  statue: form("built", [...box(ALL, ALL, [0, 0.2]), ...lathe(8, [[0.28, 0.2], [0.2, 0.5], [0.33, 0.76], [0.09, 0.83], [0.16, 0.92], [0.07, 1]])]),
  tree: form("plant", [...trunk(0.4), ...lathe(8, arc(5, 0.28))]),
  pine: form("plant", [...trunk(0.2), ...lathe(8, [[0.5, 0.14], [0.2, 0.46], [0.38, 0.44], [0.12, 0.72], [0.25, 0.7], [0, 1]], 0.88)]),
  table: form("prop", TABLE),
  bench: form("prop", TABLE),
  stall: form("prop", [...box(ALL, ALL, [0.93, 1], 1.12), ...box([-0.44, 0.44], [-0.44, 0.44], [0, 0.36]), ...legs(0.93)]),
  lamp: form("light", lathe(6, [[0.3, 0], [0.1, 0.05], [0.1, 0.82], [0.5, 0.95], [0, 1]])),
  lantern: form("light", lathe(6, [[0.36, 0], [0.5, 0.7], [0.1, 1]])),
  fence: form("prop", BLOCK),
  trigger: { ...form("play", BLOCK), sheer: true },
  bulb: form("light", BALL),
  beam: form("light", BEAM),
  sun: form("light", POINTER),
  camera: form("play", BEAM),
  start: form("play", POINTER),
  air: form("air", GEM),
  point: form("play", GEM),
};

/** Measured ground, as one mesh in the world's own units. */
export function terrain(areas) {
  return areas.flatMap(({ min, max, heights }) => {
    const at = (i, j) => [min[0] + ((max[0] - min[0]) * i) / (heights.length - 1), min[1] + ((max[1] - min[1]) * j) / (heights[0].length - 1), heights[i][j]];
    const cell = (i, j) => CORNERS.map(([di, dj]) => at(i + di, j + dj));
    const cells = heights.slice(1).flatMap((row, i) => row.slice(1).map((_, j) => cell(i, j)));
    return cells.filter((points) => points.every((point) => point[2] !== null)).flatMap((points) => quad(points, 1, SEAMLESS));
  });
}
