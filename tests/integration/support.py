"""The built program, run in a scratch folder."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

import numpy as np
import OpenImageIO as oiio

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
PROGRAM = BUILD / "bin" / "ripplebake"
# It would end a string, a comment or a script in each language that a bake writes.
AWKWARD_NAME = "it's a {{name}} $(x) `y` #z %20 & é"


def read_image(path):
    """Rows from the top, and channels last."""
    source = oiio.ImageInput.open(str(path))
    assert source, oiio.geterror()
    pixels = np.array(source.read_image(format="float"))
    source.close()
    return pixels


def current(inlet, outlet):
    """A square of water that runs from one edge to the other at 0.5 m/s."""
    return {
        "domain": {"size": [8, 8], "resolution": 64},
        "water": {"depth": 1},
        "flow": {"inlets": [{"edge": inlet, "discharge": 4}], "outlets": [{"edge": outlet}], "manning": 0},
    }


def shift_between(first, second):
    """Pixels east and north that a pattern has moved."""
    spectra = [np.fft.fft2(picture - picture.mean()) for picture in (first, second)]
    likeness = np.fft.fftshift(np.fft.ifft2(spectra[1] * spectra[0].conj()).real)
    row, column = np.unravel_index(likeness.argmax(), likeness.shape)
    return column - likeness.shape[1] // 2, likeness.shape[0] // 2 - row


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="ripplebake-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def call(self, *command, status=0, timeout=600, **environment):
        """Returns all that it printed."""
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            text=True,
            timeout=timeout,
            check=False,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"LC_ALL": "C.UTF-8"} | environment,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        return self.folder / name

    def bake(self, scene, output, *settings):
        if not isinstance(scene, str):
            scene = self.write("scene.json", scene)
        self.call(PROGRAM, "bake", scene, "-o", output, *[f"--set={setting}" for setting in settings])
        return self.folder / output

    def calibration(self, name, frame):
        """The true values of one of its maps."""
        if not (self.folder / "true").exists():
            self.bake("calibration", "true", "output.precision=float")
        return read_image(self.folder / "true" / name / f"calibration_{name}_f{frame:04}.exr")

    def assert_close(self, actual, expected, tolerance):
        self.assertLess(np.abs(actual - expected).max(), tolerance)
