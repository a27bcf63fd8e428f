{{#looks}}
uniform {{type}} {{name}};
{{/looks}}
{{#samplers}}
uniform sampler2D {{name}};
{{/samplers}}
uniform float seconds;
uniform vec3 sun_direction;
uniform bool has_surroundings;
uniform samplerCube surroundings;
in vec2 place;
in vec3 to_eye;

{{shading}}
{{lighting}}

// Linear.
vec4 water_fragment() {
  vec2 when = water_when(seconds, max(length(dFdx(place)), length(dFdy(place))));
{{#is_sprite}}
  return water_sprite(place, when);
{{/is_sprite}}
{{^is_sprite}}
  vec3 ripples = water_ripples(place, when);
  vec3 facing = water_facing(place, when, ripples);
  vec3 view = normalize(to_eye);
  vec3 ray = reflect(-view, facing);
  vec3 reflected = has_surroundings ? textureLod(surroundings, vec3(-ray.x, abs(ray.z), -ray.y), 0.0).rgb : water_sky(ray);
  vec3 body = water_body(place, when, water_sight(place, when, facing, view), bed_colour);
  vec3 to_sun = normalize(vec3(sun_direction.x, -sun_direction.z, sun_direction.y));
  return vec4(water_lit(body, reflected, facing, view, to_sun, water_whiteness(place, when, ripples)), water_mask(place, when));
{{/is_sprite}}
}
