"""Every scene in the docs is valid, and every command in an `sh` block runs, a page at a time."""

import os
import re
import shutil

from support import PROGRAM, ROOT, InFolder

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Docs(InFolder):
    def test_examples(self):
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        commands = 0
        for page in PAGES:
            text = page.read_text(encoding="utf-8")
            for name, scene in re.findall(r"```jsonc\n// (\S+\.json)\n(.*?)```", text, re.DOTALL):
                self.assertNotIn("warning", self.call(PROGRAM, "bake", self.write(name, scene)))
            for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
                for line in re.findall(r"^ripplebake .*", block, re.MULTILINE):
                    with self.subTest(line):
                        said = self.call("sh", "-c", line, PATH=f"{PROGRAM.parent}:{os.environ['PATH']}")
                        self.assertNotIn("warning", said)
                    commands += 1
            shutil.rmtree(self.folder / "baked", ignore_errors=True)
        self.assertGreater(commands, 20)

    def test_every_preset_and_example_bakes_without_a_warning(self):
        presets = [preset.stem for preset in ROOT.glob("presets/*.json")]
        for scene in [*presets, *ROOT.glob("examples/*/*.json")]:
            with self.subTest(scene):
                self.assertNotIn("warning", self.call(PROGRAM, "bake", scene))
            shutil.rmtree(self.folder / "baked")

    def test_links(self):
        for page in PAGES:
            for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")
