"""Godot 3, as that is the one that Debian packages."""

import re

import numpy as np

from support import AWKWARD_NAME, InFolder, current, read_image, shift_between

# Saves the scene as seen from above at two times, and then the same with probe.shader in place of its own.
SHOT = """extends SceneTree

func _init():
    var water = load(SCENE).instance()
    var view = Viewport.new()
    view.size = Vector2(256, 256)
    view.own_world = true
    view.render_target_v_flip = true
    view.render_target_update_mode = Viewport.UPDATE_ALWAYS
    root.add_child(view)
    var camera = Camera.new()
    var sun = DirectionalLight.new()
    for node in [water, camera, sun]:
        view.add_child(node)
    camera.environment = Environment.new()
    camera.environment.background_mode = Environment.BG_SKY
    camera.environment.background_sky = ProceduralSky.new()
    var bed = MeshInstance.new()
    bed.mesh = water.mesh
    bed.material_override = SpatialMaterial.new()
    bed.material_override.albedo_texture = water.material_override.get_shader_param("detail_map")
    bed.translation.y = -1.1
    view.add_child(bed)
    camera.set_orthogonal(water.mesh.size.x, 0.1, 10)
    camera.transform = Transform(Basis(Vector3.RIGHT, -PI / 2), Vector3(0, 3, 0))
    sun.transform = Transform(Basis(Vector3.RIGHT, -0.8), Vector3.ZERO)
    var shaders = {"lit": water.material_override.shader, "probe": load("res://probe.shader")}
    for variant in ["clear", "mobile"]:
        shaders[variant] = load(SCENE.replace(".tscn", "_water_" + variant + ".shader"))
    var sprite = Sprite.new()
    sprite.material = ShaderMaterial.new()
    sprite.material.shader = load(SCENE.replace(".tscn", "_water_sprite.shader"))
    sprite.texture = view.get_texture()
    root.add_child(sprite)
    yield(self, "idle_frame")
    water.set_process(false)
    for name in shaders:
        water.material_override.shader = shaders[name]
        for i in 2:
            water.material_override.set_shader_param("clip_time", 2.5 + 0.25 * i)
            if water.get_script():
                water.seconds = 2.5 + 0.25 * i
                water._process(0)
            for wait in 3:
                yield(self, "idle_frame")
            var picture = view.get_texture().get_data()
            picture.convert(Image.FORMAT_RGB8)
            picture.save_png("res://%s%d.png" % [name, i])
    quit()
"""


class Godot(InFolder):
    def shoot(self, scene, name, probe, *settings):
        """The two pictures of what the GLSL expression `probe` gives."""
        baked = self.bake(scene, "project/water", "output.target=godot3", f"name={name}", *settings)
        self.write("project/project.godot", "config_version=4\n")
        self.write("project/shot.gd", f'{SHOT}\nconst SCENE = "res://water/{name}.tscn"\n')
        shader = (baked / f"{name}_water.shader").read_text(encoding="utf-8")
        self.write(
            "project/probe.shader",
            re.sub("ALBEDO = .*", f"ALBEDO = {probe};", shader).replace(
                "shader_type spatial;", "shader_type spatial;\nrender_mode unshaded;"
            ),
        )
        home = str(self.folder)
        self.call("godot3-server", "--path", "project", "-e", "-q", status=None, HOME=home)
        said = self.call(
            "xvfb-run",
            "-a",
            "timeout",
            "40",
            "godot3",
            "--path",
            "project",
            "--video-driver",
            "GLES3",
            "--audio-driver",
            "Dummy",
            "-s",
            "shot.gd",
            status=None,
            HOME=home,
        )
        self.assertNotRegex(said, "SHADER ERROR|SCRIPT ERROR|Failed loading|No loader")
        for variant in ("lit", "clear", "mobile"):
            first, second = (read_image(self.folder / "project" / f"{variant}{i}.png") for i in range(2))
            self.assertGreater(np.abs(first - second).max(), 0.005, variant)
        encoded = [read_image(self.folder / "project" / f"probe{i}.png") for i in range(2)]
        return [((picture + 0.055) / 1.055) ** 2.4 for picture in encoded]

    def check_calibration(self, name, *settings):
        probe = "vec3(0.5, 0.5, 0.5) + vec3(20.0 * water_height(place, when), 0.4 * water_normal(place, when).xy)"
        seen = [picture - 0.5 for picture in self.shoot("calibration", name, probe, *settings)]
        height = [self.calibration("height", frame) for frame in (5, 6)]
        self.assert_close(seen[0][..., :1] / 20, height[0], 0.0008)
        self.assert_close(seen[1][..., :1] / 20, (height[0] + height[1]) / 2, 0.0008)
        self.assert_close(seen[0][..., 1:] / 0.4, 2 * self.calibration("normal", 5)[..., :2] - 1, 0.04)

    def test_a_sequence_of_exr(self):
        self.check_calibration(AWKWARD_NAME)

    def test_an_atlas_of_png(self):
        self.check_calibration("atlas", "output.format=png", "output.layout=atlas", "output.gutter=4")

    def test_a_texture_array(self):
        self.check_calibration("array", "output.format=png", "output.layout=array")

    def test_ripples_run_north_with_the_flow(self):
        seen = self.shoot(current("south", "north"), "river", "vec3(0.5, 0.5, 0.5) + 0.4 * ripples")
        self.assertEqual(shift_between(seen[0][..., 0], seen[1][..., 0]), (0, 4))
