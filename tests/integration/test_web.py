"""three.js and the preview's page, in headless Chromium."""

import base64
import functools
import http.server
import os
import shutil
import threading

import numpy as np
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

from support import AWKWARD_NAME, BUILD, PROGRAM, InFolder, current, shift_between

HOST_PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="importmap">
{"imports": {"three": "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/"}}</script>"""

# The water from straight above, as floats. With a probe, it is what that GLSL expression gives.
RENDER = """
const [module, variant, probe, seconds, done] = arguments;
(async () => {
  const THREE = await import("three");
  const { bake, loadWater } = await import("/water/" + encodeURIComponent(module));
  const water = await loadWater({ variant });
  if (probe) {
    water.material.fragmentShader = water.material.fragmentShader.replace("gl_FragColor = water_fragment();",
      `vec2 when = water_when(seconds, 0.0); gl_FragColor = vec4(${probe}, 1.0);`);
  }
  const half = bake.size[0] / 2;
  const camera = new THREE.OrthographicCamera(-half, half, half, -half, 0.1, 10);
  camera.position.y = 5;
  camera.rotation.x = -Math.PI / 2;
  const renderer = new THREE.WebGLRenderer();
  const target = new THREE.WebGLRenderTarget(256, 256, { type: THREE.FloatType });
  water.update(seconds);
  renderer.setRenderTarget(target);
  renderer.render(new THREE.Scene().add(water.mesh), camera);
  const pixels = new Float32Array(4 * 256 * 256);
  renderer.readRenderTargetPixels(target, 0, 0, 256, 256, pixels);
  renderer.forceContextLoss();
  return Array.from(pixels);
})().then(done, (error) => done(String(error)));
"""

READ_CANVAS = """
const copy = Object.assign(document.createElement("canvas"), { width: 200, height: 200 }).getContext("2d");
copy.drawImage(document.getElementById("water"), 0, 0, 200, 200);
return btoa(Array.from(copy.getImageData(0, 0, 200, 200).data, (byte) => String.fromCharCode(byte)).join(""));
"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class InChromium(InFolder):
    def setUp(self):
        super().setUp()
        options = webdriver.ChromeOptions()
        for flag in [
            "headless",
            "use-angle=swiftshader",
            "enable-unsafe-swiftshader",
            "disable-background-networking",
            "disable-component-update",
            "disable-sync",
            "disable-quic",
            "no-first-run",
            "disable-dev-shm-usage",
            "window-size=640,700",
        ] + (["no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(self.browser.quit)
        self.browser.set_script_timeout(120)

    def tearDown(self):
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"], [])


class Three(InChromium):
    def load(self, scene, name, *settings):
        self.bake(scene, "water", "output.target=three", f"name={name}", *settings)
        self.module = f"{name}_three.js"
        self.write("index.html", HOST_PAGE)
        (self.folder / "three").symlink_to(BUILD / "node_modules" / "three")
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=self.folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.browser.get(f"http://127.0.0.1:{server.server_port}/")

    def render(self, seconds, probe="", variant="water"):
        pixels = self.browser.execute_async_script(RENDER, self.module, variant, probe, seconds)
        self.assertIsInstance(pixels, list, pixels)
        return np.array(pixels).reshape(256, 256, 4)[::-1, :, :3]

    def check_calibration(self, name, *settings):
        self.load("calibration", name, *settings)
        # A whole loop later.
        seen = self.render(10.5, "water_height(place, when), water_normal(place, when).xy")
        self.assert_close(seen[..., :1], self.calibration("height", 5), 0.0003)
        self.assert_close(seen[..., 1:], 2 * self.calibration("normal", 5)[..., :2] - 1, 0.02)
        for variant in ("water", "mobile", "sprite"):
            self.assertGreater(
                np.abs(self.render(0, variant=variant) - self.render(1, variant=variant)).max(), 0.01, variant
            )

    def test_a_sequence_of_exr(self):
        self.check_calibration(AWKWARD_NAME)

    def test_an_atlas_of_png(self):
        self.check_calibration("atlas", "output.format=png", "output.layout=atlas", "output.gutter=2")

    def check_flow(self, scene, shift, *settings):
        self.load(scene, "river", *settings)
        self.assertEqual(
            shift_between(*(self.render(seconds, variant="sprite")[..., 1] for seconds in (2.5, 2.75))), shift
        )

    def test_a_pattern_moves_north_with_the_flow(self):
        self.check_flow(current("south", "north"), (0, 4))

    def test_a_pattern_moves_west_with_the_flow(self):
        self.check_flow(current("east", "west"), (-4, 0), "output.format=png")


class Page(InChromium):
    def element(self, name):
        return self.browser.find_element("id", name)

    def picture(self):
        pixels = np.frombuffer(base64.b64decode(self.browser.execute_script(READ_CANVAS)), np.uint8)
        return pixels.reshape(200, 200, 4)[..., :3].astype(float)

    def open(self, scene, *settings):
        self.call(PROGRAM, "preview", self.bake(scene, "water", *settings))
        self.browser.get((self.folder / "water" / "preview" / "index.html").as_uri())
        ready = WebDriverWait(self.browser, 60).until(
            lambda page: page.execute_script("return document.body.dataset.ready")
        )
        self.assertEqual(ready, "yes", self.element("legend").text)

    def test_it_plays_scrubs_orbits_and_shows_each_map(self):
        self.open("calibration", f"name={AWKWARD_NAME}")
        self.assertEqual(self.element("name").text, AWKWARD_NAME)
        at_first = self.element("readout").text
        WebDriverWait(self.browser, 20).until(lambda _: self.element("readout").text != at_first)

        self.element("frame").click()
        self.assertEqual(self.element("play").text, "Play")
        self.assertIn(self.element("readout").text, ("frame 7", "frame 8"))
        middle = self.picture()
        self.element("frame").send_keys(webdriver.Keys.HOME)
        self.assertEqual(self.element("readout").text, "frame 0")
        first = self.picture()
        self.assertGreater(np.abs(first - middle).max(), 10)

        webdriver.ActionChains(self.browser).drag_and_drop_by_offset(self.element("water"), 120, 30).perform()
        self.assertGreater(np.abs(self.picture() - first).mean(), 3)

        views = Select(self.element("view"))
        self.assertEqual([option.text for option in views.options], ["lit water", "drift", "height", "normal"])
        views.select_by_value("height")
        row, column = np.unravel_index(self.picture()[..., 0].argmax(), (200, 200))
        self.assertTrue(row < 80 and column > 110, "the bump is in the north-east")

    def test_it_shows_a_river(self):
        self.open("stream", "domain.resolution=192")
        self.assertGreater(self.picture().std(), 10)
