// Reads the rows that the server sends (see Mark in sessions_app/pages/map/marks.py).

const UNFANNED = [0, 0];
const FAN = { radius: 15, most: 6 };

export function readMark([name, label, kind, x, y, z, yaw, length, width, height], glyphs) {
  const glyph = glyphs[kind];
  const [sin, cos] = [Math.sin, Math.cos].map((f) => Math.abs(f((yaw * Math.PI) / 180)));
  const reachX = (length * cos + width * sin) / 2;
  const reachY = (width * cos + length * sin) / 2;
  const middle = z + height * glyph.lift;
  return { name, label, kind, glyph, x, y, z, yaw, length, width, height, reachX, reachY, middle, across: reachY * 2, fan: UNFANNED };
}

/** The marks in drawing order: floors, then the large under the small. */
export function readLevel({ marks: rows, glyphs }) {
  const marks = rows.map((row) => readMark(row, glyphs));
  fanOut(marks.filter((mark) => !mark.glyph.size));
  const isFloor = (mark) => mark.glyph.tone === "ground";
  return marks.sort((a, b) => isFloor(b) - isFloor(a) || b.length * b.width - a.length * a.width);
}

// The sun, the sky and the fog tend to share the origin, where only one could be seen or clicked.
function fanOut(symbols) {
  for (const pile of Map.groupBy(symbols, (mark) => `${mark.x} ${mark.y}`).values()) {
    if (pile.length < 2 || pile.length > FAN.most) continue;
    pile.forEach((mark, index) => {
      const angle = 2 * Math.PI * ((index + 0.5) / pile.length);
      mark.fan = [FAN.radius * Math.sin(angle), FAN.radius * Math.cos(angle)];
    });
  }
}

export function readChanges(rows, glyphs, byName) {
  return rows.map(([kind, ...pair]) => {
    const [before, after] = pair.map((row) => row && readMark(row, glyphs));
    const drawn = byName.get(before?.name);
    for (const mark of [before, after]) {
      if (mark && drawn && mark.x === drawn.x && mark.y === drawn.y) mark.fan = drawn.fan;
    }
    const reshaped = !before || !after || pair[0].slice(2).join() !== pair[1].slice(2).join();
    return { kind, before, after, reshaped };
  });
}

export const describe = (mark) => `${mark.kind} at ${mark.x}, ${mark.y}, ${mark.z}`;
