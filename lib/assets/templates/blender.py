"""Made by ripplebake. Run it in Blender, from the Text Editor or with `blender --python`.

It adds the water and its bed, with their materials, and sets the scene's frames to the clip's. Run again after a new
bake, it reloads the images and renews the nodes that decode them, and leaves the rest as you have it.
"""

import json
import os

import bpy

BAKE = json.loads({{python_bake}})  # noqa: E501
HERE = __file__ if os.path.isfile(__file__) else bpy.path.abspath(bpy.context.space_data.text.filepath)
FOLDER = os.path.dirname(os.path.abspath(HERE))
NAME = BAKE["identifier"]


class Nodes:
    def __init__(self, tree):
        self.tree = tree

    def add(self, kind, *inputs, **properties):
        """Each input is a socket, a value, or None."""
        node = self.tree.nodes.new(kind)
        node.location = (200 * (len(self.tree.nodes) // 5), -220 * (len(self.tree.nodes) % 5))
        for key, value in properties.items():
            setattr(node, key, value)
        for socket, value in zip(node.inputs, inputs):
            self.feed(socket, value)
        return node

    def feed(self, socket, value):
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value

    def math(self, operation, *inputs):
        return self.add("ShaderNodeMath", *inputs, operation=operation).outputs[0]

    def vector(self, operation, *inputs):
        return self.add("ShaderNodeVectorMath", *inputs, operation=operation).outputs[0]

    def join(self, *parts):
        return self.add("ShaderNodeCombineXYZ", *parts).outputs[0]

    def blend(self, share, first, second):
        return self.add("ShaderNodeMixRGB", share, first, second).outputs[0]

    def frame(self):
        """From 0."""
        socket = self.add("ShaderNodeValue").outputs[0]
        socket.driver_add("default_value").driver.expression = "frame - 1"
        return socket


def load_image(entry):
    image = bpy.data.images.load(os.path.join(FOLDER, entry["files"][0]), check_existing=True)
    image.source = "SEQUENCE" if entry["is_sequence"] else "FILE"
    image.colorspace_settings.name = "Non-Color"
    image.alpha_mode = "CHANNEL_PACKED"
    image.reload()
    return image


def decoded_channels(nodes, entry, uv):
    (across, down), gutter, (width, height) = entry["grid"], entry["gutter"], entry["size"]
    if across * down > 1:
        frame = (
            nodes.math("WRAP", nodes.frame(), BAKE["frames"], 0)
            if BAKE["loop"]
            else (nodes.math("MINIMUM", nodes.math("MAXIMUM", nodes.frame(), 0), BAKE["frames"] - 1))
        )
        frame = nodes.math("ADD", nodes.math("FLOOR", frame), 0.5)
        row = nodes.math("FLOOR", nodes.math("DIVIDE", frame, across))
        column = nodes.math("FLOOR", nodes.math("MODULO", frame, across))
        cell = (width + 2 * gutter, height + 2 * gutter, 1)
        within = nodes.vector(
            "MULTIPLY_ADD",
            nodes.vector("FRACTION", uv),
            (width / cell[0], height / cell[1], 0),
            (gutter / cell[0], gutter / cell[1], 0),
        )
        uv = nodes.vector(
            "DIVIDE",
            nodes.vector("ADD", within, nodes.join(column, nodes.math("SUBTRACT", down - 1, row), 0)),
            (across, down, 1),
        )
    picture = nodes.add(
        "ShaderNodeTexImage", uv, image=load_image(entry), extension="REPEAT" if entry["repeats"] else "EXTEND"
    )
    user = picture.image_user
    user.frame_duration, user.frame_offset, user.use_cyclic, user.use_auto_refresh = (
        BAKE["frames"],
        -1,
        BAKE["loop"],
        True,
    )
    stored = list(nodes.add("ShaderNodeSeparateXYZ", picture.outputs["Color"]).outputs) + [picture.outputs["Alpha"]]
    return [nodes.math("MULTIPLY_ADD", *each) for each in zip(stored, entry["scales"], entry["offsets"])]


def add_output(group, name):
    if hasattr(group, "interface"):
        if name not in group.interface.items_tree:
            group.interface.new_socket(name, in_out="OUTPUT", socket_type="NodeSocketVector")
    elif name not in group.outputs:
        group.outputs.new("NodeSocketVector", name)


def make_maps():
    """A node group with an output for each map, in its own units. One that was not baked is as still water's."""
    group = bpy.data.node_groups.get(NAME) or bpy.data.node_groups.new(NAME, "ShaderNodeTree")
    group.nodes.clear()
    group.animation_data_clear()
    nodes = Nodes(group)
    for role in BAKE["roles"]:
        add_output(group, role)
    result = nodes.add("NodeGroupOutput")
    uv = nodes.add("ShaderNodeTexCoord").outputs["UV"]
    channels = {
        entry["id"]: decoded_channels(nodes, entry, uv) for entry in BAKE["textures"] if entry["id"] != "detail"
    }
    for role, parts in BAKE["roles"].items():
        values = [channels[part[0]][part[1]] if isinstance(part, list) else part for part in parts]
        nodes.feed(result.inputs[role], nodes.join(*(values * 3 if len(values) == 1 else values)))
    return group


def ripples(nodes, maps):
    """Slopes. A current carries two layers in two phases; with none, they scroll."""
    looks = BAKE["looks"]
    image = load_image(next(entry for entry in BAKE["textures"] if entry["id"] == "detail"))
    metres = nodes.vector("MULTIPLY", nodes.add("ShaderNodeTexCoord").outputs["UV"], (*BAKE["size"], 0))
    seconds = nodes.math("DIVIDE", nodes.frame(), BAKE["fps"])
    cycles = nodes.math("MULTIPLY_ADD", seconds, 1 / looks["flow_period"], maps["flow_noise"])
    layers = []
    for i, drift in enumerate([(0.05, 0.015, 0), (-0.04, 0.07, 0)]):
        phase = nodes.math("SUBTRACT", nodes.math("FRACT", nodes.math("ADD", cycles, i / 2)), 0.5)
        carried = nodes.vector("MULTIPLY", maps["flow"], nodes.math("MULTIPLY", phase, -looks["flow_period"]))
        moved = carried if BAKE["has_flow"] else nodes.vector("MULTIPLY", drift, seconds)
        uv = nodes.vector(
            "MULTIPLY_ADD", nodes.vector("ADD", metres, moved), (1 / looks["detail_size"],) * 3, (0.37 * i, 0.61 * i, 0)
        )
        layers.append(nodes.add("ShaderNodeTexImage", uv, image=image).outputs["Color"])
    weight = nodes.math("PINGPONG", nodes.math("MULTIPLY_ADD", cycles, 2, 1), 1) if BAKE["has_flow"] else 0.5
    strength = looks["detail_strength"]
    return nodes.vector(
        "MULTIPLY_ADD",
        nodes.blend(weight, *layers),
        (-2 * strength, -2 * strength, 0),
        (1.004 * strength, 1.004 * strength, 0),
    )


def new_material(name, group):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes = Nodes(material.node_tree)
    by_type = {node.type: node for node in nodes.tree.nodes}
    return (
        material,
        nodes,
        nodes.add("ShaderNodeGroup", node_tree=group).outputs,
        by_type["BSDF_PRINCIPLED"],
        by_type["OUTPUT_MATERIAL"],
    )


def water_material(group):
    material, nodes, maps, surface, result = new_material(NAME + "_water", group)
    looks = BAKE["looks"]
    foam = nodes.math(
        "MAXIMUM",
        nodes.math("MAXIMUM", maps["foam"], maps["flow_foam"]),
        nodes.math("MULTIPLY", maps["shore_foam"], 0.6),
    )
    seen = nodes.math("EXPONENT", nodes.math("DIVIDE", maps["depth"], -looks["clarity"]))
    tint = nodes.blend(seen, (*looks["deep_colour"], 1), (0.75, 0.95, 1, 1))
    nodes.feed(surface.inputs["Base Color"], nodes.blend(foam, tint, (*looks["foam_colour"], 1)))
    nodes.feed(surface.inputs["Roughness"], nodes.math("MULTIPLY_ADD", foam, 0.7, 0.04))
    nodes.feed(
        surface.inputs.get("Transmission Weight") or surface.inputs["Transmission"],
        nodes.math("MULTIPLY", seen, nodes.math("SUBTRACT", 1, foam)),
    )
    nodes.feed(surface.inputs["Alpha"], maps["mask"])
    surface.inputs["IOR"].default_value = 1.333
    facing = nodes.vector("NORMALIZE", nodes.vector("ADD", maps["normal"], ripples(nodes, maps)))
    nodes.feed(
        surface.inputs["Normal"],
        nodes.add(
            "ShaderNodeVectorTransform", facing, vector_type="NORMAL", convert_from="OBJECT", convert_to="WORLD"
        ).outputs[0],
    )
    moved = maps["displacement"] if BAKE["has_displacement"] else nodes.vector("MULTIPLY", maps["height"], (0, 0, 1))
    moved = nodes.vector("MULTIPLY_ADD", maps["surface"], (0, 0, 1), moved)
    nodes.feed(
        result.inputs["Displacement"], nodes.add("ShaderNodeVectorDisplacement", moved, 0, 1, space="OBJECT").outputs[0]
    )
    # These have moved between versions of Blender.
    for owner, key, value in [
        (material, "displacement_method", "DISPLACEMENT"),
        (getattr(material, "cycles", None), "displacement_method", "DISPLACEMENT"),
        (material, "use_screen_refraction", True),
        (material, "blend_method", "HASHED"),
        (bpy.context.scene.eevee, "use_ssr", True),
        (bpy.context.scene.eevee, "use_ssr_refraction", True),
    ]:
        if hasattr(owner, key):
            setattr(owner, key, value)
    return material


def bed_material(group):
    material, nodes, maps, surface, result = new_material(NAME + "_bed", group)
    light = nodes.vector("MULTIPLY_ADD", maps["caustics"], (0.65,) * 3, (0.35,) * 3)
    nodes.feed(surface.inputs["Base Color"], nodes.vector("MULTIPLY", light, BAKE["looks"]["bed_colour"]))
    surface.inputs["Roughness"].default_value = 1
    return material


def add_sheet(name, material, cuts, height):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=1)
    sheet = bpy.context.object
    sheet.name = name
    for vertex in sheet.data.vertices:
        vertex.co = (vertex.co.x * BAKE["size"][0], vertex.co.y * BAKE["size"][1], height)
    sheet.data.materials.append(material)
    bpy.ops.object.shade_smooth()
    return sheet


def main():
    group = make_maps()
    if NAME + "_water" not in bpy.data.objects:
        add_sheet(NAME + "_bed", bed_material(group), 1, BAKE["bed_level"])
        # The baked caustics stand in for the light that passes through it.
        add_sheet(NAME + "_water", water_material(group), 255, 0).visible_shadow = False
    scene = bpy.context.scene
    if any(entry["is_clip"] for entry in BAKE["textures"]):
        scene.frame_start, scene.frame_end = 1, BAKE["frames"]
        scene.render.fps = max(1, round(BAKE["fps"]))
        scene.render.fps_base = scene.render.fps / BAKE["fps"]


main()
