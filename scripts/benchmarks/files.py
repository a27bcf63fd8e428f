"""Atlases, PNGs and previews; and bakes that are unchanged, in a batch, or in parts."""

from benchmarks.harness import DISPERSIVE, SCENE, Bench, row


def formats(bench: Bench) -> None:
    for name, settings in {
        "An EXR atlas": ("output.layout=atlas",),
        "A PNG sequence": ("output.format=png",),
        "A 16-bit PNG sequence": ("output.format=png16",),
        "A PNG atlas": ("output.format=png", "output.layout=atlas"),
        "A sequence for Unity": ("output.target=unity",),
    }.items():
        bench.compare(f"{name} against the EXR sequence", "1.5×", (DISPERSIVE,), (DISPERSIVE, *settings))
    long, short = (bench.bake(DISPERSIVE, "output.format=png", f"time.frames={frames}").memory for frames in (320, 32))
    row("Memory of a PNG sequence, 32 and 320 frames", f"{short:.0f} and {long:.0f} MB", "level")
    files = sorted(bench.output.glob("*/*_f002?.png"))
    theirs, ours = bench.medians(
        lambda: float(bench.read("bench-encode", "oiio", *files)),
        lambda: float(bench.read("bench-encode", "ours", *files)),
    )
    row("Encoding PNG", f"{theirs / ours:.1f}× OpenImageIO", "3×")


def later_commands(bench: Bench) -> None:
    def seconds(*words: str) -> float:
        return bench.medians(lambda: bench.run("ripplebake", *words, keeps_output=True).seconds)[0]

    folder = str(bench.output)
    bench.bake("domain.resolution=512")
    row("preview, 64 frames at 512²", f"{seconds('preview', folder):.2f} s", "3 s")
    bench.bake()
    row("An unchanged bake, 128 files", f"{1000 * seconds('bake', SCENE, '-o', folder):.1f} ms", "30 ms")
    row("check", f"{1000 * seconds('check', SCENE):.0f} ms")


def batch(bench: Bench, backend: str, target: str) -> None:
    small = {"extends": SCENE, "domain": {"resolution": 128}, "time": {"frames": 16}}
    scenes = [bench.write_scene(f"small/rain{seed}", small | {"seed": seed}) for seed in range(100)]
    apart, together = bench.medians(
        lambda: sum(bench.bake(scene=scene, backend=backend).seconds for scene in scenes),
        lambda: bench.run("ripplebake", "batch", *scenes, "-o", bench.output, "--backend", backend).seconds,
    )
    row(
        f"A batch of 100 small scenes, on {backend}",
        f"{together / apart:.2f}× separate runs ({together:.2f} s)",
        target,
    )


def run(bench: Bench) -> None:
    formats(bench)
    later_commands(bench)
    batch(bench, "cpu", "1×")
    if bench.has_gpu():
        batch(bench, "vulkan", "0.2×")
