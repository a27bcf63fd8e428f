// The water itself, the same in every engine. x is east, y north and z up, in metres. `at` runs from 0 to 1 over the
// bake, east and north. `when` holds the time in seconds, and the logarithm of a pixel's width in `at`.

vec2 water_size() { return vec2({{width}}, {{height}}); }

float water_frame(float seconds) {
  float frame = seconds * {{fps}};
{{#loops}}
  return frame - {{frames}} * floor(frame / {{frames}});
{{/loops}}
{{^loops}}
  return clamp(frame, 0.0, {{frames}} - 1.0);
{{/loops}}
}

// With no time of its own, it plays by the engine's clock, over and over.
vec2 water_when(float engine_seconds, float pixel) {
  float seconds = clip_time >= 0.0 ? clip_time : engine_seconds;
{{^loops}}
{{#has_clip}}
  if (clip_time < 0.0) { seconds = fract(seconds * {{fps}} / {{frames}}) * {{frames}} / {{fps}}; }
{{/has_clip}}
{{/loops}}
  return vec2(seconds, log2(max(pixel, 0.0000001)));
}
{{#textures}}

vec4 {{id}}_frame(vec2 at, float frame, float coarseness, bool is_next) {
  vec2 size = vec2({{columns}}, {{rows}});
  vec2 uv = vec2(at.x, 1.0 - at.y);
{{^wraps_x}}
  uv.x = clamp(uv.x, 0.5 / size.x, 1.0 - 0.5 / size.x);
{{/wraps_x}}
{{^wraps_y}}
  uv.y = clamp(uv.y, 0.5 / size.y, 1.0 - 0.5 / size.y);
{{/wraps_y}}
{{#is_atlas}}
  float row = floor((frame + 0.5) / {{across}});
  vec2 texel = clamp(fract(uv) * size, vec2({{inset}}, {{inset}}), size - vec2({{inset}}, {{inset}}));
  vec2 cell = size + 2.0 * vec2({{gutter}}, {{gutter}});
  uv = (vec2(frame - row * {{across}}, row) * cell + vec2({{gutter}}, {{gutter}}) + texel) / (cell * vec2({{across}}, {{down}}));
{{/is_atlas}}
{{#rows_run_up}}
  uv.y = 1.0 - uv.y;
{{/rows_run_up}}
  float lod = clamp(coarseness + {{log_size}}, 0.0, {{coarsest}});
  vec4 stored = {{fetch}};
{{#is_sequence}}
  if (is_next) { stored = {{fetch_next}}; }
{{/is_sequence}}
  return vec4({{offsets}}) + vec4({{scales}}) * stored;
}
{{/textures}}
{{#textures}}

vec4 read_{{id}}(vec2 at, vec2 when) {
{{#is_clip}}
  float frame = water_frame(when.x);
  float first = floor(frame);
  float second = first + 1.0 < {{frames}} ? first + 1.0 : {{after_last}};
  float share = frame - first;
  vec2 moved = {{moved}};
  return mix({{id}}_frame(at - share * moved, first, when.y, false),
             {{id}}_frame(at + (1.0 - share) * moved, second, when.y, true), share);
{{/is_clip}}
{{^is_clip}}
  return {{id}}_frame(at, 0.0, when.y, false);
{{/is_clip}}
}
{{/textures}}

// Each map, from the texture that holds it. One that was not baked is as still water's would be.
{{#roles}}
{{type}} water_{{role}}(vec2 at, vec2 when) { {{body}} }
{{/roles}}

// Where the surface is, from where it would be at rest.
vec3 water_offset(vec2 at, vec2 when) {
{{#has_displacement}}
  return water_displacement(at, when) + vec3(0.0, 0.0, water_surface(at, when));
{{/has_displacement}}
{{^has_displacement}}
  return vec3(0.0, 0.0, water_height(at, when) + water_surface(at, when));
{{/has_displacement}}
}

// Two slopes and a grain, from a tile `detail_size` metres wide.
vec3 water_detail(vec2 metres, vec2 when) {
  vec2 uv = vec2(metres.x, {{detail_sign}}metres.y) / detail_size;
  float lod = max(when.y + log2({{width}} * {{detail_texels}} / detail_size), 0.0);
  return 2.0 * {{fetch_detail}}.rgb - vec3(1.004, 1.004, 1.004);
}

// Small ripples. A current carries them in two phases, each faded out as it starts again; else two layers scroll.
vec3 water_ripples(vec2 at, vec2 when) {
  vec2 metres = at * water_size();
{{#has_flow}}
  vec2 current = water_flow(at, when);
  float phase = fract(when.x / flow_period + water_flow_noise(at, when));
  float other = fract(phase + 0.5);
  float weight = abs(2.0 * phase - 1.0);
  vec3 first = water_detail(metres - current * flow_period * (phase - 0.5), when);
  vec3 second = water_detail(metres - current * flow_period * (other - 0.5) + vec2(0.37, 0.61) * detail_size, when);
  return mix(first, second, weight) / sqrt(weight * weight + (1.0 - weight) * (1.0 - weight));
{{/has_flow}}
{{^has_flow}}
  float travel = 0.05 * sqrt(detail_size) * when.x;
  vec3 ripples = water_detail(metres + travel * vec2(1.0, 0.3), when);
{{^is_cheap}}
  ripples = 0.7 * (ripples + water_detail(1.7 * metres + travel * vec2(-0.8, 1.4), when + vec2(0.0, 0.77)));
{{/is_cheap}}
  return ripples;
{{/has_flow}}
}

vec3 water_facing(vec2 at, vec2 when, vec3 ripples) {
  vec3 baked = water_normal(at, when);
  return normalize(vec3(baked.xy / max(baked.z, 0.05) - detail_strength * ripples.xy, 1.0));
}

// Thin foam breaks up along the grain.
float water_whiteness(vec2 at, vec2 when, vec3 ripples) {
  float cover = max(max(water_foam(at, when), water_flow_foam(at, when)), 0.6 * water_shore_foam(at, when));
  return clamp(cover * 1.5 - 0.25 + 0.6 * ripples.z * (1.0 - cover), 0.0, 1.0) * min(cover * 6.0, 1.0);
}

// Schlick's Fresnel term, for water.
float water_fresnel(vec3 facing, vec3 to_eye) {
  return 0.02 + 0.98 * pow(1.0 - clamp(dot(facing, to_eye), 0.0, 1.0), 5.0);
}

// Metres from a point of the surface to the bed, along the refracted line of sight.
vec3 water_sight(vec2 at, vec2 when, vec3 facing, vec3 to_eye) {
  vec3 ray = refract(-to_eye, facing, 0.75);
  return ray * (water_depth(at, when) / max(-ray.z, 0.2));
}

// The colour that comes up from a bed, with the caustics on it, through the water.
vec3 water_body(vec2 at, vec2 when, vec3 sight, vec3 bed) {
{{^is_cheap}}
  at = at + sight.xy / water_size();
{{/is_cheap}}
  vec3 lit = bed * (vec3(0.35, 0.35, 0.35) + 0.65 * water_caustics(at, when));
  return mix(deep_colour, lit, exp(-length(sight) / clarity * vec3(2.6, 1.0, 0.8)));
}
