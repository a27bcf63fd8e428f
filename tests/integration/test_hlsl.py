"""Unity and Unreal cannot run here. Their shaders are compiled against the few names that they use."""

import re
import runpy
import sys
from unittest import mock

from support import AWKWARD_NAME, InFolder

UNITY = """
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
float4 _Time;
struct Light { float3 direction; float3 color; };
Light GetMainLight() { return (Light)0; }
float3 TransformObjectToWorld(float3 position) { return position; }
float4 TransformWorldToHClip(float3 position) { return float4(position, 1); }
float3 GetCameraPositionWS() { return 1; }
float2 GetNormalizedScreenSpaceUV(float2 position) { return position; }
float3 SampleSceneColor(float2 uv) { return 1; }
float3 GlossyEnvironmentReflection(float3 ray, float roughness, float occlusion) { return ray; }
"""

SCENES = [
    ["pool", "domain.resolution=32", "time.frames=4", f"name={AWKWARD_NAME}"],
    ["ocean", "domain.resolution=32", "time.frames=4", "output.layout=array", "output.format=png"],
    ["lake", "domain.resolution=32", "time.frames=4", "output.layout=atlas", 'output.maps=["normal","motion"]'],
    ["stream", "domain.resolution=96"],
]


class Hlsl(InFolder):
    def compile(self, text, stage, entry):
        self.call(
            "glslangValidator",
            "-D",
            "-V",
            "-S",
            stage,
            "-e",
            entry,
            "-o",
            "shader.spv",
            self.write("shader.hlsl", text),
        )

    def test_unity(self):
        for scene, *settings in SCENES:
            shaders = list(self.bake(scene, scene, "output.target=unity", *settings).glob("*.shader"))
            self.assertEqual(len(shaders), 4)
            for shader in shaders:
                program = shader.read_text(encoding="utf-8").split("HLSLPROGRAM")[1].split("ENDHLSL")[0]
                program = UNITY + re.sub("#(include|pragma).*", "", program)
                self.compile(program, "vert", "water_vertex")
                self.compile(program, "frag", "water_fragment")

    def test_unreal(self):
        for scene, *settings in SCENES:
            baked = self.bake(scene, scene, "output.target=unreal", *settings)
            unreal = mock.MagicMock()
            with mock.patch.dict(sys.modules, unreal=unreal):
                script = runpy.run_path(str(next(baked.glob("*_unreal.py"))))
            made = unreal.MaterialEditingLibrary.create_material_expression.return_value
            codes = [call.args[1] for call in made.set_editor_property.call_args_list if call.args[0] == "code"]
            self.assertEqual(len(codes), 6)
            for code in codes:
                inputs = "float2 uv; float seconds; float3 eye;\n" + "".join(
                    f"{'float3' if isinstance(value, list) else 'float'} {name};\n"
                    for name, value in script["BAKE"]["looks"].items()
                )
                inputs += "".join(
                    f"Texture2D {name}; SamplerState {name}Sampler;\n" for name in re.findall(r"Texture2D (\w+);", code)
                )
                # Unreal makes the node the body of a function, where glslang allows no methods.
                struct, body = code.split("Water water;")
                result = "float4" if "return float4" in body else "float3"
                self.compile(f"{inputs}{struct}{result} main() : SV_Target {{ Water water;{body} }}", "frag", "main")
