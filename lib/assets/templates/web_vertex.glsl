{{#looks}}
uniform {{type}} {{name}};
{{/looks}}
{{#samplers}}
uniform sampler2D {{name}};
{{/samplers}}
uniform float seconds;
out vec2 place;
out vec3 to_eye;

{{shading}}

// `rest` is the vertex of a flat mesh, with y up and -z north, as `eye` is. It returns where that goes.
vec3 water_vertex(vec3 rest, vec3 eye) {
  place = vec2(rest.x, -rest.z) / water_size() + vec2(0.5, 0.5);
  vec3 offset = water_offset(place, water_when(seconds, 0.0));
  vec3 moved = rest + vec3(offset.x, offset.z, -offset.y);
  to_eye = vec3(eye.x - moved.x, moved.z - eye.z, eye.y - moved.y);
  return moved;
}
