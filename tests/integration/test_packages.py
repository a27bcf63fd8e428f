"""ripplebake as others get it: from its packages, and built from its repository. All outside the checkout."""

import shutil

from support import BUILD, ROOT, InFolder, read_image


class Packages(InFolder):
    def unpack(self, generator):
        self.call("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "packages")
        prefix = self.folder / "a prefix"
        prefix.mkdir()
        if generator == "TGZ":
            self.call("tar", "-xf", *self.folder.glob("packages/*.tar.gz"), "-C", prefix, "--strip-components=1")
            return prefix
        (package,) = self.folder.glob("packages/*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends"), "libopenimageio.*libtbb")
        self.call("dpkg-deb", "-x", package, prefix)
        return prefix / "usr"

    def check_program(self, program):
        """A preset, a PNG mask, and a TIFF one, which needs the image module."""
        shutil.copytree(ROOT / "examples/pond", self.folder / "pond")
        small = ["--set", "domain.resolution=64", "--set", "time.frames=2"]
        self.call(program, "bake", "drop", *small)
        self.call(program, "bake", "pond/pond.json", *small)
        self.assertGreater(read_image(self.folder / "baked/pond/height/pond_height_f0001.exr").std(), 0)
        self.call(
            "/usr/bin/python3", "-c", "import OpenImageIO as o; o.ImageBuf('pond/pond.png').write('pond/pond.tif')"
        )
        self.write("pond/tiff.json", {"extends": "pond.json", "boundaries": [{"type": "mask", "file": "pond.tif"}]})
        self.call(program, "bake", "pond/tiff.json", *small)

    def check_example(self, *options):
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        self.call("cmake", "-S", "examples/cmake-assets", "-B", "game", "-G", "Ninja", *options)
        self.assertIn("Baking pond", self.call("cmake", "--build", "game", timeout=1500))
        self.assertTrue((self.folder / "game/assets/pond/pond.tscn").exists())
        self.assertNotIn("Baking pond", self.call("cmake", "--build", "game"))
        (self.folder / "examples/pond/pond.png").touch()
        self.assertIn("Baking pond", self.call("cmake", "--build", "game"))

    def check_library(self):
        self.assertEqual(self.call("game/bake-one", "pond/tiff.json", "from-library"), "from-library/manifest.json\n")
        self.assertIn("no such file", self.call("game/bake-one", "absent.json", "nowhere", status=2))

    def test_the_tarball_with_its_cmake_package_and_library(self):
        prefix = self.unpack("TGZ")
        self.check_program(prefix / "bin/ripplebake")
        self.check_example(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_library()

    def test_the_deb_with_its_man_page_and_completion(self):
        prefix = self.unpack("DEB")
        self.check_program(prefix / "bin/ripplebake")
        page = self.call("groff", "-man", "-Tascii", "-P-cbou", "-ww", prefix / "share/man/man1/ripplebake.1")
        self.assertIn("--shard I/N", page)
        self.assertNotIn("warning:", page)

        def completed(*words):
            script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
            script += '_ripplebake x "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
            return self.call(
                "bash", "-c", script, prefix / "share/bash-completion/completions/ripplebake", "ripplebake", *words
            ).split()

        self.assertEqual(completed("ba"), ["bake", "batch"])
        self.assertEqual(completed("bake", "--fo"), ["--force"])
        self.assertEqual(completed("bake", "--target", "un"), ["unity", "unreal"])
        self.assertEqual(completed("bake", "po"), ["pool-tile", "pool", "pond"])

    def test_a_build_from_a_git_address(self):
        # Of the files as they are now, committed or not.
        listed = self.call("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in listed.split("\0"):
            if (ROOT / name).is_file():
                (self.folder / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.folder / "origin" / name)
        for words in (
            ["init", "-b", "main"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All"],
        ):
            self.call("git", "-C", "origin", *words)
        # Not optimised, which takes a third of the time to compile.
        self.check_example(f"-DRIPPLEBAKE_GIT={(self.folder / 'origin').as_uri()}", "-DCMAKE_BUILD_TYPE=None")
        self.check_program(self.folder / "game/_deps/ripplebake-build/bin/ripplebake")
        self.check_library()
