// Made by ripplebake: the body of a material's Custom nodes. The import script puts one of three endings after it.
{{hlsl_words}}
struct Water {
{{#looks}}
{{type}} {{name}};
{{/looks}}
{{#samplers}}
Texture2D {{name}};
SamplerState sampler{{name}};
{{/samplers}}

{{shading}}
};

Water water;
{{#looks}}
water.{{name}} = {{name}};
{{/looks}}
{{#samplers}}
water.{{name}} = {{name}};
water.sampler{{name}} = {{name}}Sampler;
{{/samplers}}
float2 place = float2(uv.x, 1.0 - uv.y);
