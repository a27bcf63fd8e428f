"""Rivers, beside marching the same scheme from rest on the finest grid with one step for all cells."""

from benchmarks.harness import ROOT, Bench, row

RIVER = str(ROOT / "apps/bench/river.json")


def beside_plain_march(bench: Bench, name: str, scene: str, most_seconds: str) -> None:
    plain = float(bench.read("bench-river", "plain", scene))  # once, as it can take minutes
    quickest, whole = bench.medians(
        lambda: float(bench.read("bench-river", "quickest", scene)),
        lambda: bench.bake(scene=scene).seconds,
    )
    row(f"Solving {name}", f"{plain / quickest:.1f}× the plain march ({quickest:.2f} against {plain:.1f} s)", "10×")
    row("Its whole bake", f"{whole:.2f} s", most_seconds)


def run(bench: Bench) -> None:
    beside_plain_march(bench, "a 400 m river, 1024 by 256", RIVER, "10 s")
    beside_plain_march(bench, "the 1 km meander, 2560 by 960", "meander", "30 s")
    wide = ("domain.size=[400, 400]", "domain.resolution=1024")
    bench.compare("The 400 m river, in four times the box", "follows the wet area", (), wide, RIVER)
