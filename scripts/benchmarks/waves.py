"""The stencil and the rain bake, on each back end, beside the plain loop."""

from benchmarks.harness import CAUSTICS, DISPERSIVE, SCENE, Bench, row


def stencil(bench: Bench, where: str, recurrence: str, side: int) -> float:
    return float(bench.read("bench-stencil", where, recurrence, str(side)))


def cpu_stencil(bench: Bench, side: int, target: str) -> None:
    plain, leapfrog, series = bench.medians(
        lambda: stencil(bench, "plain", "leapfrog", side),
        lambda: stencil(bench, "cpu", "leapfrog", side),
        lambda: stencil(bench, "cpu", "series", side),
    )
    row(f"CPU five-point stencil, {side}²", f"{leapfrog / plain:.2f}× ({leapfrog:.1f} against {plain:.1f} G/s)", target)
    row(f"CPU nine-point series, {side}²", f"{series / plain:.2f}× ({series:.1f} G/s)")


def cpu_bakes(bench: Bench) -> None:
    plain, classic, dispersive, caustics = bench.medians(
        lambda: bench.run("bench-plain-pipeline", SCENE, bench.output).seconds,
        lambda: bench.bake().seconds,
        lambda: bench.bake(DISPERSIVE).seconds,
        lambda: bench.bake(DISPERSIVE, *CAUSTICS).seconds,
    )
    row("CPU bake, classic", f"{plain / classic:.2f}× ({classic:.2f} against {plain:.2f} s)", "4×")
    row("CPU bake, dispersive", f"{plain / dispersive:.2f}× ({dispersive:.2f} s)", "2×")
    row("CPU bake, dispersive, with caustics", f"{plain / caustics:.2f}× ({caustics:.2f} s)")


def start_up(bench: Bench) -> None:
    version, small = bench.medians(
        lambda: bench.run("ripplebake", "--version").seconds,
        lambda: bench.bake(DISPERSIVE, "domain.resolution=128", "time.frames=16").seconds,
    )
    row("--version", f"{1000 * version:.1f} ms", "10 ms")
    row("CPU bake, dispersive, 128², 16 frames", f"{1000 * small:.1f} ms", "50 ms")


def sizes(bench: Bench) -> None:
    for name, scene in (("rain", SCENE), ("one drop", "drop"), ("pool", "pool")):
        ours = bench.bake(scene=scene).disk
        theirs = float(bench.read("bench-openexr-size", *map(str, bench.output.rglob("*.exr")))) / 1e6
        row(f"File size against OpenEXR's ZIP, {name}", f"{100 * (ours / theirs - 1):+.1f}% ({ours:.0f} MB)", "+15%")
    short, long = (bench.bake(DISPERSIVE, *CAUSTICS, f"time.frames={frames}").memory for frames in (32, 320))
    row("Memory, 1024², three maps, 32 and 320 frames", f"{short:.0f} and {long:.0f} MB", "400 MB")


def gpu_stencil(bench: Bench, side: int, target: str) -> None:
    leapfrog, series = bench.medians(
        lambda: stencil(bench, "vulkan", "leapfrog", side), lambda: stencil(bench, "vulkan", "series", side)
    )
    row(f"GPU five-point stencil, {side}²", f"{leapfrog:.0f} G/s", target)
    row(f"GPU nine-point series, {side}²", f"{series:.0f} G/s")


def gpu_bake(bench: Bench) -> None:
    work = (DISPERSIVE, *CAUSTICS, "time.frames=256")
    gpu, cpu = bench.medians(lambda: bench.bake(*work, backend="vulkan").seconds, lambda: bench.bake(*work).seconds)
    row("GPU bake, 256 frames, with caustics", f"{gpu:.2f} s ({cpu / gpu:.1f}× the CPU)", "1.2 s on an H100")
    row("Memory of that bake", f"{bench.bake(*work, backend='vulkan').memory:.0f} MB", "400 MB")


def on_cpu(bench: Bench) -> None:
    cpu_stencil(bench, 1024, "2×")
    cpu_stencil(bench, 4096, "4×")
    cpu_bakes(bench)
    start_up(bench)
    sizes(bench)


def on_gpu(bench: Bench) -> None:
    if not bench.has_gpu():
        return
    gpu_stencil(bench, 1024, "700 G/s on an H100")
    gpu_stencil(bench, 4096, "950 G/s on an H100")
    gpu_bake(bench)
