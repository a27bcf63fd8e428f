// Made by ripplebake, for URP. Change its look in the material: a new bake rewrites this file, unless it has been edited.
Shader "Ripplebake/{{identifier}}/{{variant}}" {
  Properties {
{{#looks}}
    {{name}} ("{{name}}", {{unity_type}}) = {{unity_value}}
{{/looks}}
{{#samplers}}
    [NoScaleOffset] {{name}} ("{{name}}", {{#is_array}}2DArray{{/is_array}}{{^is_array}}2D{{/is_array}}) = "" {}
{{/samplers}}
  }
  SubShader {
    Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Transparent" "Queue" = "Transparent" }
    Pass {
      Blend SrcAlpha OneMinusSrcAlpha
{{#is_sprite}}
      Cull Off
      ZWrite Off
{{/is_sprite}}
      HLSLPROGRAM
#pragma target 3.5
#pragma vertex water_vertex
#pragma fragment water_fragment
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
{{#is_clear}}
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareOpaqueTexture.hlsl"
{{/is_clear}}
{{hlsl_words}}
CBUFFER_START(UnityPerMaterial)
{{#looks}}
{{type}} {{name}};
{{/looks}}
CBUFFER_END
{{#samplers}}
Texture2D{{#is_array}}Array{{/is_array}} {{name}};
SamplerState sampler{{name}};
{{/samplers}}

{{shading}}
{{lighting}}

struct Corner {
  float3 position : POSITION;
  float2 uv : TEXCOORD0;
};

struct Pixel {
  float4 clip : SV_POSITION;
  float2 place : TEXCOORD0;
  float3 world : TEXCOORD1;
};

// The mesh's u runs east and its v north. In the world, x is east and z north.
Pixel water_vertex(Corner corner) {
  Pixel pixel;
  pixel.place = corner.uv;
  pixel.world = TransformObjectToWorld(corner.position);
{{^is_cheap}}
{{^is_sprite}}
  pixel.world += water_offset(corner.uv, water_when(_Time.y, 0.0)).xzy;
{{/is_sprite}}
{{/is_cheap}}
  pixel.clip = TransformWorldToHClip(pixel.world);
  return pixel;
}

float4 water_fragment(Pixel pixel) : SV_Target {
  float2 place = pixel.place;
  float2 when = water_when(_Time.y, max(length(ddx(place)), length(ddy(place))));
{{#is_sprite}}
  return water_sprite(place, when);
{{/is_sprite}}
{{^is_sprite}}
  float3 ripples = water_ripples(place, when);
  float3 facing = water_facing(place, when, ripples);
  float3 to_eye = normalize(GetCameraPositionWS() - pixel.world).xzy;
  float3 sight = water_sight(place, when, facing, to_eye);
{{#is_clear}}
  // This needs the Opaque Texture, in the URP asset.
  float nearness = 1.0 / max(length(GetCameraPositionWS() - pixel.world), 0.5);
  float3 bed = SampleSceneColor(GetNormalizedScreenSpaceUV(pixel.clip.xy) + 0.25 * facing.xy * min(length(sight), 1.0) * nearness);
{{/is_clear}}
{{^is_clear}}
  float3 bed = bed_colour * GetMainLight().color;
{{/is_clear}}
  float3 ray = reflect(-to_eye, facing);
{{#is_cheap}}
  float3 reflected = water_sky(ray);
{{/is_cheap}}
{{^is_cheap}}
  // URP has no screen-space reflection, so this is the probe, or the sky.
  float3 reflected = GlossyEnvironmentReflection(float3(ray.x, abs(ray.z), ray.y), 0.05, 1.0);
{{/is_cheap}}
  float3 colour = water_lit(water_body(place, when, sight, bed), reflected, facing, to_eye, GetMainLight().direction.xzy,
                            water_whiteness(place, when, ripples));
  return float4(colour, water_mask(place, when));
{{/is_sprite}}
}
      ENDHLSL
    }
  }
}
