"""The ocean and rain beside Blender's, and what loops, terrain and heavy rain add."""

import math
import shutil
import subprocess

from benchmarks.harness import DISPERSIVE, ROOT, Bench, row

BLENDER = ROOT / "scripts/bench-blender"


def beside_blender(bench: Bench) -> None:
    def blender_frame(way: str) -> float:
        shutil.rmtree(bench.output, ignore_errors=True)
        command = ["blender", "-b", "--factory-startup", "--python", str(BLENDER), "--", way, str(bench.output)]
        words = subprocess.check_output(command, text=True).split()
        return float(words[words.index("seconds") + 1])

    their_ocean, ocean, their_ripples, ripples = bench.medians(
        lambda: blender_frame("ocean"),
        lambda: bench.bake(scene="ocean").seconds / 128,
        lambda: blender_frame("ripples"),
        lambda: bench.bake(DISPERSIVE).seconds / 64,
    )
    for work, ours, theirs, target in (
        ("Looping ocean, 1024², and Blender's Ocean", ocean, their_ocean, "10×"),
        ("Rain, 1024², and Blender's Dynamic Paint", ripples, their_ripples, "2×"),
    ):
        row(work, f"{theirs / ours:.1f}× ({1000 * ours:.1f} against {1000 * theirs:.0f} ms a frame)", target)


def real_water(bench: Bench) -> None:
    # Without a loop, a clip that starts late takes the same steps as the decay does.
    played = ("time.loop=false", f"time.start={math.log(1e4) / 2}")
    bench.compare("A loop against its decay to 0.01%", "1.2×", played, (), "rain-loop")
    rock = ('boundaries=[{"type": "circle", "center": [0.4, 0.4], "radius": 0.1}]',)
    bench.compare("The same with a rock, which needs a run-in", "1.2×", played + rock, rock, "rain-loop")
    slope = "[[-0.3, -0.25, -0.1], [-0.3, -0.2, -0.1], [-0.25, -0.15, -0.05]]"
    bench.compare(
        "Terrain against a level bed, rain", "3×", (DISPERSIVE,), ("water={}", f'terrain={{"rows": {slope}}}')
    )
    sloping = ('water={"damping": 0.003}', f'terrain={{"rows": {slope}, "scale": 20}}')
    bench.compare("Terrain against a level bed, swell", "3×", (), sloping, "harbour")
    ten, thousand = (
        (DISPERSIVE, f"sources.0.rate={drops * 30 / 16}", "sources.0.amplitude=3e-4") for drops in (10, 1000)
    )
    bench.compare("1,000 drops a frame against 10", "2×", ten, thousand)


def run(bench: Bench) -> None:
    beside_blender(bench)
    real_water(bench)
