#define vec2 float2
#define vec3 float3
#define vec4 float4
#define mix lerp
#define fract frac
