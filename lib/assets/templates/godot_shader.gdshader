// Made by ripplebake. Change its look in the material: a new bake rewrites this file, unless it has been edited.
{{#is_sprite}}
shader_type canvas_item;
render_mode unshaded;
{{/is_sprite}}
{{^is_sprite}}
shader_type spatial;
{{/is_sprite}}

{{#looks}}
uniform {{type}} {{name}} = {{value}};
{{/looks}}
{{#samplers}}
uniform {{#is_array}}sampler2DArray{{/is_array}}{{^is_array}}sampler2D{{/is_array}} {{name}}{{^is_godot3}} : filter_linear_mipmap, repeat_enable{{/is_godot3}};
{{/samplers}}
{{#is_clear}}
{{^is_godot3}}
uniform sampler2D screen : hint_screen_texture, filter_linear;
{{/is_godot3}}
{{/is_clear}}
{{^is_sprite}}
varying vec2 place;
varying vec3 east;
varying vec3 north;
varying vec3 up;
{{/is_sprite}}

{{shading}}
{{#is_sprite}}
{{lighting}}

void fragment() {
  vec2 at = vec2(UV.x, 1.0 - UV.y);
  vec4 colour = water_sprite(at, water_when(TIME, max(length(dFdx(at)), length(dFdy(at)))));
  COLOR = vec4(pow(colour.rgb, vec3(0.4545, 0.4545, 0.4545)), colour.a);
}
{{/is_sprite}}
{{^is_sprite}}

// The mesh is flat and centred on its origin, with -z north.
void vertex() {
  place = vec2(VERTEX.x, -VERTEX.z) / water_size() + vec2(0.5, 0.5);
{{^is_cheap}}
  vec3 offset = water_offset(place, water_when(TIME, 0.0));
  VERTEX += vec3(offset.x, offset.z, -offset.y);
{{/is_cheap}}
  east = normalize((MODELVIEW_MATRIX * vec4(1.0, 0.0, 0.0, 0.0)).xyz);
  north = normalize((MODELVIEW_MATRIX * vec4(0.0, 0.0, -1.0, 0.0)).xyz);
  up = normalize((MODELVIEW_MATRIX * vec4(0.0, 1.0, 0.0, 0.0)).xyz);
}

// The engine adds the Fresnel reflection: from the screen where that is on and the water is opaque, else from a probe
// or the sky.
void fragment() {
  vec2 when = water_when(TIME, max(length(dFdx(place)), length(dFdy(place))));
{{#has_land}}
  if (water_mask(place, when) < 0.5) { discard; }
{{/has_land}}
  vec3 ripples = water_ripples(place, when);
  vec3 facing = water_facing(place, when, ripples);
  vec3 to_eye = vec3(dot(VIEW, east), dot(VIEW, north), dot(VIEW, up));
  vec3 sight = water_sight(place, when, facing, to_eye);
  float whiteness = water_whiteness(place, when, ripples);
{{#is_clear}}
  vec2 bent = SCREEN_UV + 0.25 * facing.xy * min(length(sight), 1.0) / max(-VERTEX.z, 0.5);
  vec3 behind = textureLod({{#is_godot3}}SCREEN_TEXTURE{{/is_godot3}}{{^is_godot3}}screen{{/is_godot3}}, bent, 0.0).rgb;
  EMISSION = water_body(place, when, sight, behind) * (1.0 - water_fresnel(facing, to_eye)) * (1.0 - whiteness);
  ALBEDO = foam_colour * whiteness;
{{/is_clear}}
{{^is_clear}}
  ALBEDO = mix(water_body(place, when, sight, bed_colour), foam_colour, whiteness);
{{/is_clear}}
  NORMAL = normalize(facing.x * east + facing.y * north + facing.z * up);
  ROUGHNESS = mix(0.06, 0.8, whiteness);
  SPECULAR = 0.35;
}
{{/is_sprite}}
