// Draws the shapes of an ai-face.v1 scene as SVG, and finds the shapes between two frames.

const SVG = "http://www.w3.org/2000/svg";

function arc({ width, height, startAngle, sweepAngle }) {
  const point = (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    return `${(width / 2) * Math.cos(angle)} ${(height / 2) * Math.sin(angle)}`;
  };
  const flags = `${+(Math.abs(sweepAngle) > 180)} ${+(sweepAngle * height > 0)}`;
  return `M${point(startAngle)}A${width / 2} ${Math.abs(height) / 2} 0 ${flags} ${point(startAngle + sweepAngle)}`;
}

const KINDS = {
  circle: ["circle", ({ radius }) => ({ r: radius })],
  ellipse: ["ellipse", ({ rx, ry }) => ({ rx, ry })],
  rect: ["rect", ({ width, height }) => ({ x: -width / 2, y: -height / 2, width, height })],
  arc: ["path", (props) => ({ d: arc(props) })],
};

export function create(shape) {
  const element = document.createElementNS(SVG, KINDS[shape.type][0]);
  element.dataset.shape = shape.id;
  return element;
}

export function paint(element, { type, transform, style, props }) {
  const attributes = {
    ...KINDS[type][1](props),
    transform: `translate(${transform.x} ${transform.y}) rotate(${transform.rotation})`,
    fill: style.fill ?? "none",
    stroke: style.stroke ?? "none",
    "stroke-width": style.strokeWidth,
    "stroke-linecap": "round",
    opacity: style.opacity,
  };
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function mix(from, to, share) {
  if (typeof to === "number") return from + (to - from) * share;
  if (to === null || typeof to !== "object") return to;
  return Object.fromEntries(Object.keys(to).map((key) => [key, mix(from[key], to[key], share)]));
}

export function between(from, to, share) {
  // A frown is a smile of negative height. Easing that flattens the mouth, where easing the
  // angle would roll it round the ellipse.
  if (Math.abs(to.props.startAngle - from.props.startAngle) > 140) {
    const { startAngle, sweepAngle, height } = from.props;
    from = { ...from, props: { ...from.props, startAngle: 360 - startAngle - sweepAngle, height: -height } };
  }
  return mix(from, to, share);
}
