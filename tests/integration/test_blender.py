import pathlib

from support import AWKWARD_NAME, InFolder, read_image


class Blender(InFolder):
    def check(self, name, tolerance, *settings):
        script = (
            self.bake("calibration", "water", "output.target=blender", f"name={name}", *settings) / f"{name}_blender.py"
        )
        # Twice, as after a new bake.
        self.call(
            "blender",
            "-b",
            "--factory-startup",
            "--python-exit-code",
            "1",
            "--python",
            script,
            "--python",
            script,
            "--python",
            pathlib.Path(__file__).with_name("in_blender.py"),
        )
        seen = {
            role: read_image(self.folder / f"{role}.exr")[..., :3] - 1
            for role in ("height", "normal", "drift", "position")
        }
        self.assert_close(seen["height"], self.calibration("height", 5), 0.02 * tolerance)
        self.assert_close(seen["normal"], 2 * self.calibration("normal", 5) - 1, tolerance)
        self.assert_close(seen["drift"], self.calibration("drift", 5), 0.005 * tolerance)
        self.assert_close(seen["position"][..., 2:], self.calibration("height", 5), 0.001)
        self.assertGreater(read_image(self.folder / "lit.exr")[..., :3].std(), 0.001)

    def test_a_sequence_of_exr(self):
        self.check(AWKWARD_NAME, 0.01)

    def test_an_atlas_of_png(self):
        self.check("atlas", 0.015, "output.format=png", "output.layout=atlas", "output.gutter=2")
