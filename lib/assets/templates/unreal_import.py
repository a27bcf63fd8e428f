"""Made by ripplebake. Run it in the Unreal editor, from Tools > Execute Python Script.

It imports the textures with their settings, and the mesh, and makes the materials. Assets that are already there keep
their settings, and only the materials' code is renewed.
"""

import json
import os

import unreal

FOLDER = os.path.dirname(os.path.abspath(__file__))
BAKE = json.loads({{python_bake}})  # noqa: E501
PLACE = "/Game/Ripplebake/" + BAKE["identifier"]

# Unreal's x is east and its y south, in centimetres.
PIXEL = """
float2 when = water.water_when(seconds, max(length(ddx(place)), length(ddy(place))));
float3 ripples = water.water_ripples(place, when);
float3 facing = water.water_facing(place, when, ripples);
"""
COLOUR = (
    PIXEL
    + """
float3 sight = water.water_sight(place, when, facing, eye * float3(1.0, -1.0, 1.0));
float3 body = water.water_body(place, when, sight, bed_colour);
return float4(lerp(body, foam_colour, water.water_whiteness(place, when, ripples)), water.water_mask(place, when));
"""
)
NORMAL = PIXEL + "return facing * float3(1.0, -1.0, 1.0);"
OFFSET = "return water.water_offset(place, water.water_when(seconds, 0.0)) * float3(100.0, -100.0, 100.0);"

editing = unreal.MaterialEditingLibrary
assets = unreal.EditorAssetLibrary
tools = unreal.AssetToolsHelpers.get_asset_tools()


def bring_in(file, name):
    """Returns the asset, and whether it is new."""
    is_new = not assets.does_asset_exist(PLACE + "/" + name)
    task = unreal.AssetImportTask()
    task.filename = os.path.join(FOLDER, file)
    task.destination_path, task.destination_name = PLACE, name
    task.automated = task.replace_existing = True
    tools.import_asset_tasks([task])
    return assets.load_asset(PLACE + "/" + name), is_new


def import_texture(file, name):
    texture, is_new = bring_in(file, name)
    if is_new:
        kinds = unreal.TextureCompressionSettings
        is_deep = file.endswith(".exr") or BAKE["is_deep"]
        texture.set_editor_property(
            "compression_settings", kinds.TC_HDR if is_deep else kinds.TC_VECTOR_DISPLACEMENTMAP
        )
        texture.set_editor_property("srgb", False)
        texture.set_editor_property("virtual_texture_streaming", False)
        texture.set_editor_property("address_x", unreal.TextureAddress.TA_WRAP)
        texture.set_editor_property("address_y", unreal.TextureAddress.TA_WRAP)
    return texture


def make_material(variant, textures):
    """Screen-space reflection applies to it, as it is not translucent; captures and the sky stand in for the rest."""
    name = "M_" + variant
    material = (
        assets.load_asset(PLACE + "/" + name)
        if assets.does_asset_exist(PLACE + "/" + name)
        else (tools.create_asset(name, PLACE, unreal.Material, unreal.MaterialFactoryNew()))
    )
    editing.delete_all_material_expressions(material)
    material.set_editor_property("tangent_space_normal", False)
    material.set_editor_property("blend_mode", unreal.BlendMode.BLEND_MASKED)

    def node(kind, **properties):
        made = editing.create_material_expression(material, kind)
        for key, value in properties.items():
            made.set_editor_property(key, value)
        return made

    inputs = {
        "uv": node(unreal.MaterialExpressionTextureCoordinate),
        "seconds": node(unreal.MaterialExpressionTime),
        "eye": node(unreal.MaterialExpressionCameraVectorWS),
    }
    for key, value in BAKE["looks"].items():
        if isinstance(value, list):
            inputs[key] = node(
                unreal.MaterialExpressionVectorParameter, parameter_name=key, default_value=unreal.LinearColor(*value)
            )
        else:
            inputs[key] = node(unreal.MaterialExpressionScalarParameter, parameter_name=key, default_value=value)
    for key, texture in textures.items():
        inputs[key] = node(
            unreal.MaterialExpressionTextureObjectParameter,
            parameter_name=key,
            texture=texture,
            sampler_type=unreal.MaterialSamplerType.SAMPLERTYPE_LINEAR_COLOR,
        )
    with open(os.path.join(FOLDER, BAKE["shaders"][variant]), encoding="utf-8") as file:
        body = file.read()

    def custom(ending, output_type):
        pins = [unreal.CustomInput() for _ in inputs]
        for pin, key in zip(pins, inputs):
            pin.set_editor_property("input_name", key)
        made = node(unreal.MaterialExpressionCustom, code=body + ending, output_type=output_type, inputs=pins)
        for key, source in inputs.items():
            editing.connect_material_expressions(source, "", made, key)
        return made

    floats, slots = unreal.CustomMaterialOutputType, unreal.MaterialProperty
    colour = custom(COLOUR, floats.CMOT_FLOAT4)
    cover = node(unreal.MaterialExpressionComponentMask, r=False, g=False, b=False, a=True)
    editing.connect_material_expressions(colour, "", cover, "")
    editing.connect_material_property(cover, "", slots.MP_OPACITY_MASK)
    if variant == "sprite":
        material.set_editor_property("shading_model", unreal.MaterialShadingModel.MSM_UNLIT)
        editing.connect_material_property(colour, "", slots.MP_EMISSIVE_COLOR)
    else:
        editing.connect_material_property(colour, "", slots.MP_BASE_COLOR)
        editing.connect_material_property(custom(NORMAL, floats.CMOT_FLOAT3), "", slots.MP_NORMAL)
        editing.connect_material_property(node(unreal.MaterialExpressionConstant, r=0.05), "", slots.MP_ROUGHNESS)
        editing.connect_material_property(node(unreal.MaterialExpressionConstant, r=0.25), "", slots.MP_SPECULAR)
    if variant == "water":
        editing.connect_material_property(custom(OFFSET, floats.CMOT_FLOAT3), "", slots.MP_WORLD_POSITION_OFFSET)
    editing.recompile_material(material)


def main():
    textures = {}
    for entry in BAKE["textures"]:
        frames = [import_texture(file, "T_%s_f%04d" % (entry["id"], i)) for i, file in enumerate(entry["files"])]
        textures[entry["id"] + "_map"] = frames[0]
        if entry["is_sequence"]:
            textures[entry["id"] + "_next"] = frames[0]
    bring_in(BAKE["mesh"], "SM_quad")
    for variant in BAKE["shaders"]:
        make_material(variant, textures)
    assets.save_directory(PLACE)


main()
