// For engines that leave the lighting to the shader.
vec3 water_sky(vec3 ray) { return mix(horizon_colour, sky_colour, sqrt(clamp(ray.z, 0.0, 1.0))); }

vec3 water_lit(vec3 body, vec3 reflected, vec3 facing, vec3 to_eye, vec3 to_sun, float whiteness) {
  float glint = 3.0 * pow(max(dot(reflect(-to_eye, facing), to_sun), 0.0), 2500.0);
  body *= max(1.0 + 1.5 * dot(facing.xy, to_sun.xy), 0.3);
  vec3 colour = mix(body, reflected, water_fresnel(facing, to_eye)) + glint * vec3(1.0, 0.95, 0.85);
  return mix(colour, foam_colour * (0.7 + 0.3 * dot(facing, to_sun)), whiteness);
}

// Seen from above, with no light but the sky's.
vec4 water_sprite(vec2 at, vec2 when) {
  vec3 ripples = water_ripples(at, when);
  vec3 facing = water_facing(at, when, ripples);
  vec3 body = water_body(at, when, water_sight(at, when, facing, vec3(0.0, 0.0, 1.0)), bed_colour);
  float tilt = clamp(4.0 * (facing.y - facing.x), -1.0, 1.0);
  body = mix(body * (1.0 + 0.5 * min(tilt, 0.0)), horizon_colour, 0.7 * max(tilt, 0.0) * max(tilt, 0.0));
  return vec4(mix(body, foam_colour, water_whiteness(at, when, ripples)), water_mask(at, when));
}
