// The programs that the renderer runs on the graphics card.

const VERSION = "#version 300 es\nprecision highp float;\n";

const BODY_VERTEX = `
layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 face;
layout(location = 3) in vec4 centre; // w is 1 for a floor, and 2 for the grid under everything
layout(location = 4) in mat3 stretch;
layout(location = 7) in vec4 colour;
uniform mat4 view;
out vec3 world;
out vec2 onFace;
flat out vec4 facing;
flat out vec4 paint;
void main() {
  world = centre.xyz + stretch * place;
  vec3 squares = vec3(dot(stretch[0], stretch[0]), dot(stretch[1], stretch[1]), dot(stretch[2], stretch[2]));
  facing = vec4(normalize(stretch * (normal / squares)), centre.w);
  onFace = face.xy;
  paint = vec4(colour.rgb * face.z, colour.a);
  gl_Position = view * vec4(world, 1);
  if (colour.a < 1.0 && centre.w < 2.0) gl_Position.z -= 2e-5 * gl_Position.w; // a ghost wins a shared face
}`;

const BODY_FRAGMENT = `
uniform highp sampler2DShadow shadows;
uniform mat4 sunView;
uniform vec4 sun; // its direction, and the size of a shadow's pixel
uniform vec4 grid; // its middle, step and reach
uniform vec3 lines;
in vec3 world;
in vec2 onFace;
flat in vec4 facing;
flat in vec4 paint;
out vec4 pixel;
float ruled(vec2 cells) {
  vec2 width = fwidth(cells), near = abs(fract(cells - 0.5) - 0.5) / max(width, 1e-6);
  return (1.0 - min(min(near.x, near.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(width.x, width.y)));
}
void main() {
  float ruling = 0.0;
  if (facing.w > 0.0) ruling = max(ruled(world.xy / grid.z) * 0.07, ruled(world.xy / grid.z / 10.0) * 0.16);
  if (facing.w > 1.0) {
    pixel = vec4(lines, 1) * ruling * (1.0 - smoothstep(0.3, 1.0, distance(world.xy, grid.xy) / grid.w));
    return;
  }
  vec4 seen = sunView * vec4(world + facing.xyz * sun.w * 1.5, 1);
  vec3 spot = seen.xyz / seen.w * 0.5 + 0.5;
  float mapped = 1.0 - smoothstep(0.45, 0.5, max(abs(spot.x - 0.5), abs(spot.y - 0.5)));
  float lit = mix(1.0, textureLod(shadows, spot, 0.0), mapped) * max(-dot(facing.xyz, sun.xyz), 0.0);
  vec3 colour = paint.rgb * (0.64 + 0.1 * facing.z - 0.07 * facing.x + 0.32 * lit);
  vec2 inside = min(onFace, 1.0 - onFace) / max(fwidth(onFace), 1e-6);
  float edge = 1.0 - smoothstep(0.4, 1.4, min(inside.x, inside.y));
  colour = mix(colour, lines, ruling * step(0.5, facing.z));
  colour = mix(colour, paint.rgb * (paint.a < 1.0 ? 1.0 : 0.5), edge * 0.6);
  pixel = vec4(colour, 1) * max(paint.a, edge * 0.9);
}`;

const SPECK_VERTEX = `
layout(location = 0) in vec4 speck;
layout(location = 1) in vec3 colour;
uniform mat4 view;
flat out vec3 paint;
void main() {
  gl_Position = view * vec4(speck.xyz, 1);
  gl_PointSize = speck.w;
  paint = colour * 0.85;
}`;

function program(gl, vertex, fragment) {
  const linked = gl.createProgram();
  for (const [type, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, VERSION + source);
    gl.compileShader(shader);
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(linked));
  const names = ["view", "sunView", "sun", "grid", "lines"];
  return { linked, ...Object.fromEntries(names.map((name) => [name, gl.getUniformLocation(linked, name)])) };
}

export const programs = (gl) => ({
  bodies: program(gl, BODY_VERTEX, BODY_FRAGMENT),
  shadows: program(gl, BODY_VERTEX, "void main() {}"),
  specks: program(gl, SPECK_VERTEX, "flat in vec3 paint; out vec4 pixel; void main() { pixel = vec4(paint, 1); }"),
});
