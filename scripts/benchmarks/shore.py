"""Distance fields, beside OpenCV's."""

import math
import subprocess

from benchmarks.harness import ROOT, Bench, Cost, row

OPENCV = ROOT / "scripts/bench-opencv"


def sdf(bench: Bench, mask: str) -> Cost:
    return bench.run("ripplebake", "sdf", mask, "-q", "-o", bench.output / "sdf.exr", "--size", "100")


def paint_mask(bench: Bench, side: int, features: int) -> str:
    mask = str(bench.scratch / "mask.png")
    subprocess.run([OPENCV, mask, "--paint", str(side), str(features)], check=True)
    return mask


def opencv(bench: Bench, mask: str) -> list[float]:
    """Seconds for its transform, and for its whole job."""
    times = subprocess.check_output([OPENCV, mask, "--measure", bench.scratch / "opencv.exr"])
    return [float(word) for word in times.split()]


def distances_beside_opencv(bench: Bench, name: str, features: int) -> None:
    mask = paint_mask(bench, 4096, features)
    their_transform, transform, their_job, job = bench.medians(
        lambda: opencv(bench, mask)[0],
        lambda: float(bench.read("bench-distance", mask)),
        lambda: opencv(bench, mask)[1],
        lambda: sdf(bench, mask).seconds,
    )
    for work, ours, theirs, target in (("transform", transform, their_transform, "3×"), ("sdf", job, their_job, "2×")):
        row(f"{work}, 4096², {name}", f"{theirs / ours:.2f}× ({ours:.3f} against {theirs:.3f} s)", target)


def distance_scaling(bench: Bench) -> None:
    for side in (1024, 4096, 16384):
        mask = paint_mask(bench, side, 8)
        (seconds,) = bench.medians(lambda: sdf(bench, mask).seconds)
        measured = f"{1e9 * seconds / side**2:.1f} ns a texel, {sdf(bench, mask).memory:.0f} MB"
        row(f"sdf, {side}²", measured, "level; 4000 MB" if side == 16384 else "")

    def island(points: int) -> str:
        angles = [2 * math.pi * i / points for i in range(points)]
        radii = [35 + 8 * math.sin(7 * at) + math.sin(90 * at) + 0.05 * math.sin(9000 * at) for at in angles]
        outline = [[50 + r * math.cos(angle), 50 + r * math.sin(angle)] for r, angle in zip(radii, angles)]
        scene = {
            "domain": {"size": [100, 100], "resolution": 4096},
            "boundaries": [{"type": "polygon", "points": outline}],
            "output": {"maps": ["sdf"]},
        }
        return bench.write_scene(f"island{points}", scene)

    plain, ragged = island(100), island(100_000)
    few, many = bench.medians(lambda: bench.bake(scene=plain).seconds, lambda: bench.bake(scene=ragged).seconds)
    row("sdf, 4096², 100,000 points against 100", f"{many / few:.2f}× the time ({many:.3f} s)", "2×")


def run(bench: Bench) -> None:
    distances_beside_opencv(bench, "lakes", 8)
    distances_beside_opencv(bench, "archipelago", 64)
    distance_scaling(bench)
