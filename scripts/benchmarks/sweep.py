"""Every format, command and preset at several sizes, and scenes that nothing was tuned to: once each, beside a floor.

Between them they have every source and every map. The floor is the larger of compressing the files and moving the
solver's two levels in and out of memory once a step.
"""

import json
import math
from typing import Any

from benchmarks.harness import DISPERSIVE, SCENE, Bench, as_options

LONGEST = 60  # seconds; a bake that is estimated to take more is not run
FORMATS = {
    "PNG": ("output.format=png",),
    "16-bit PNG": ("output.format=png16",),
    "PNG atlas": ("output.format=png", "output.layout=atlas"),
    "EXR atlas": ("output.layout=atlas",),
    "EXR": (),  # last, as the commands read its folder
}


def line(name: str, cells: list[str]) -> None:
    print(f"{name:<16}" + "".join(f"{cell:<26}" for cell in cells), flush=True)


def floor_of(bench: Bench, plan: Any, bandwidth: float) -> float:
    compressing = 0.0
    for entry in json.loads((bench.output / "manifest.json").read_text(encoding="utf-8"))["maps"].values():
        files = entry["files"]
        sample = [bench.output / file for file in files[:: math.ceil(len(files) / 4)]]
        compressing += float(bench.read("bench-encode", "ours", *sample)) * len(files) / len(sample)
    solver = plan.get("solver", {"cells": [0, 0], "steps": 0})
    return max(compressing, float(16 * solver["cells"][0] * solver["cells"][1] * solver["steps"] / bandwidth))


def timed(bench: Bench, bandwidth: float, scene: str, *settings: str) -> str:
    plan = bench.report(
        "bake", scene, "--dry-run", "--backend=cpu", "-o", str(bench.scratch / "none"), *as_options(settings)
    )
    if plan["estimate"]["seconds"] > LONGEST:
        return f"about {plan['estimate']['seconds']:.0f} s, not run"
    seconds = bench.bake(*settings, scene=scene).seconds
    if "flow" in json.loads((bench.output / "manifest.json").read_text(encoding="utf-8")):
        return f"{seconds:.2f} s"  # a river is no clip
    return f"{seconds:.2f} s, {seconds / floor_of(bench, plan, bandwidth):.1f}× floor"


def presets(bench: Bench, bandwidth: float) -> None:
    line("preset", ["its own size", "128", "1024", "4096, in 16 frames"])
    for preset in bench.report("presets")["presets"]:
        name = preset["name"]
        cells = [timed(bench, bandwidth, name)]
        made = json.loads((bench.output / "manifest.json").read_text(encoding="utf-8"))
        frames = min(made["frames"], 16)
        fewer = (
            f"time.frames={frames}",
            f"time.fps={made['fps'] * frames / made['frames'] if made['loop'] else made['fps']}",
        )
        # The meander's river is narrower than a texel of 128.
        cells.append(timed(bench, bandwidth, name, "domain.resolution=128") if name != "meander" else "")
        cells.append(timed(bench, bandwidth, name, "domain.resolution=1024"))
        cells.append(timed(bench, bandwidth, name, "domain.resolution=4096", *fewer))
        line(name, cells)


def formats_and_commands(bench: Bench, bandwidth: float) -> None:
    """On the rain scene. An atlas of 16 frames at 4096 is the largest that engines take."""
    folder, other = str(bench.output), str(bench.scratch / "other")
    table: dict[str, list[str]] = {}
    for side, frames in ((128, 64), (1024, 64), (4096, 16)):
        size = (DISPERSIVE, f"domain.resolution={side}", f"time.frames={frames}")
        for name, settings in FORMATS.items():
            table.setdefault(name, []).append(timed(bench, bandwidth, SCENE, *size, *settings))
        bench.read("ripplebake", "bake", SCENE, "-o", other, *as_options((*size, "water.damping=1")))
        baking = ("bake", SCENE, "-o", folder, "--backend=cpu", *as_options(size))
        for name, words in {
            "bake again": baking,
            "--verify": (*baking, "--verify"),
            "--dry-run": (*baking, "--dry-run"),
            "lock": ("lock", folder),
            "compare, equal": ("compare", folder, folder),
            "compare": ("compare", folder, other, "--tolerance=1"),
            "preview": ("preview", folder),
        }.items():
            table.setdefault(name, []).append(f"{bench.run('ripplebake', *words, keeps_output=True).seconds:.3f} s")
        bench.bake(*size, "output.layout=atlas", options=("--shard=0/1",))
        merging = bench.run("ripplebake", "merge", folder, keeps_output=True)
        table.setdefault("merge", []).append(f"{merging.seconds:.3f} s")
    line("rain", ["128", "1024", "4096, in 16 frames"])
    for name, cells in table.items():
        line(name, cells)


def rock_mesh(bench: Bench) -> str:
    """A lumpy cone of half a million triangles."""
    around, down = 1000, 250
    lines = []
    for j in range(down + 1):
        for i in range(around):
            angle = 2 * math.pi * i / around
            radius = (0.1 + 4 * j / down) * (1 + 0.2 * math.sin(5 * angle) + 0.02 * math.sin(60 * angle))
            lines.append(
                f"v {10 + radius * math.cos(angle):.4f} {10 + radius * math.sin(angle):.4f} {1.01 - 2 * j / down:.4f}"
            )
    for at in range(around * down):
        after = at - at % around + (at + 1) % around
        lines.append(f"f {at + 1} {at + around + 1} {after + around + 1} {after + 1}")
    (bench.scratch / "rock.obj").write_text("\n".join(lines), encoding="utf-8")
    return "rock.obj"


def fresh_scenes(bench: Bench) -> dict[str, dict[str, Any]]:
    def domain(width: float, height: float, resolution: int | list[int], edges: str = "wall") -> dict[str, Any]:
        return {"domain": {"size": [width, height], "resolution": resolution, "edges": edges}}

    def drop(x: float, y: float, radius: float, time: float = 0) -> dict[str, Any]:
        return {"type": "impulse", "position": [x, y], "radius": radius, "amplitude": radius / 10, "time": time}

    rain = [{"type": "rain", "rate": 3, "radius": 0.03, "amplitude": 0.003}]
    bends = [{"position": [100 * i, 12 + 5 * (i % 2)], "level": 2 - i / 10} for i in range(21)]
    walker = {"type": "footsteps", "path": [[1, 1], [5, 4]]}
    ball = {
        "type": "body",
        "radius": 0.2,
        "keyframes": [{"time": 0, "position": [4, 1, 0.5]}, {"time": 1, "position": [4, 2, -0.3]}],
    }
    return {
        "Odd sizes, 1237 by 911": domain(6.1, 4.5, [1237, 911]) | {"sources": rain},
        "A 2 km river, 4096 by 61": domain(2000, 30, 4096) | {"flow": {"river": {"points": bends, "width": 9}}},
        "Mostly land, 2048²": domain(10, 10, 2048)
        | {"boundaries": [{"type": "circle", "center": [3, 6], "radius": 1.2, "invert": True}], "sources": rain},
        "10,000 drops, 1024²": domain(8, 8, 1024)
        | {"sources": [drop(i * 0.618034 % 1 * 8, i * 0.414214 % 1 * 8, 0.03, i / 5000) for i in range(10_000)]},
        "Long waves in deep water, 2048²": domain(400, 400, 2048, "open")
        | {"water": {"depth": 500, "damping": 0.02}, "time": {"fps": 4}, "sources": [drop(150, 220, 5)]},
        "A mesh of 500,000 triangles, 1024²": domain(20, 20, 1024)
        | {
            "boundaries": [{"type": "mesh", "file": rock_mesh(bench), "up": "z", "units": 1}],
            "sources": [drop(4, 4, 0.15)],
        },
        "Footsteps, a body and motion, 1024²": domain(6, 6, 1024)
        | {"sources": [walker, ball], "output": {"maps": ["height", "motion"]}},
        "Gerstner waves with drift, 1024²": domain(50, 50, 1024, "wrap")
        | {
            "sources": [
                {
                    "type": "gerstner",
                    "waves": [{"wavelength": 3 * i, "steepness": 0.08, "direction": 40 * i} for i in range(1, 7)],
                }
            ],
            "output": {"maps": ["displacement", "drift"]},
        },
    }


def run(bench: Bench) -> None:
    bandwidth = float(bench.read("bench-encode", "memory"))
    formats_and_commands(bench, bandwidth)
    presets(bench, bandwidth)
    for name, scene in fresh_scenes(bench).items():
        print(f"{name:<40}{timed(bench, bandwidth, bench.write_scene('fresh', scene))}", flush=True)
