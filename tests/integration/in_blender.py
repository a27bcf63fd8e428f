"""Run in Blender after a bake's own script. Renders frame 6 of each of its maps, and of the water, from above."""

import os

import bpy

scene = bpy.context.scene
water = next(thing for thing in bpy.data.objects if thing.name.endswith("_water"))
for thing in list(bpy.data.objects):
    if thing.type == "MESH" and not thing.name.endswith(("_water", "_bed")):
        bpy.data.objects.remove(thing)
scene.camera.location, scene.camera.rotation_euler = (0, 0, 2), (0, 0, 0)
scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1
scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
scene.render.resolution_x = scene.render.resolution_y = 256
scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
scene.frame_set(6)


def render(name):
    scene.render.filepath = os.path.abspath(name + ".exr")
    bpy.ops.render.render(write_still=True)


render("lit")
tree = water.active_material.node_tree
by_type = {node.type: node for node in tree.nodes}
glow, raised = tree.nodes.new("ShaderNodeEmission"), tree.nodes.new("ShaderNodeVectorMath")
raised.inputs[1].default_value = (1, 1, 1)
tree.links.new(raised.outputs[0], glow.inputs[0])
tree.links.new(glow.outputs[0], by_type["OUTPUT_MATERIAL"].inputs["Surface"])
tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], raised.inputs[0])
render("position")
for role in ("height", "normal", "drift"):
    tree.links.new(by_type["GROUP"].outputs[role], raised.inputs[0])
    render(role)
