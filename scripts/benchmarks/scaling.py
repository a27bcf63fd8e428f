"""How time and memory grow with cells, frames and threads."""

import os

from benchmarks.harness import DISPERSIVE, Bench, row


def run(bench: Bench) -> None:
    for side in (512, 1024, 2048):
        sizes = [(DISPERSIVE, "time.frames=32", f"domain.resolution={times * side}") for times in (1, 2)]
        bench.compare(f"Four times the cells, from {side}²", "5×", sizes[0], sizes[1])
    short, long = (DISPERSIVE, "time.frames=64"), (DISPERSIVE, "time.frames=640")
    less, more = bench.medians(lambda: bench.bake(*short).seconds, lambda: bench.bake(*long).seconds)
    grown = f"{more / less:.1f}× the time, {bench.bake(*long).memory / bench.bake(*short).memory:.2f}× the memory"
    row("Ten times the frames", grown, "12× and 1.2×")
    huge = bench.bake(DISPERSIVE, "domain.resolution=8192", "time.frames=16")
    row("8192², 16 frames", f"{huge.memory:.0f} MB, {huge.seconds:.1f} s", "6000 MB")
    one, every = bench.medians(
        lambda: bench.bake(DISPERSIVE, options=("--threads=1",)).seconds, lambda: bench.bake(DISPERSIVE).seconds
    )
    row(f"{len(os.sched_getaffinity(0))} threads against one", f"{one / every:.2f}×", "1.8× on 2; 10× on 16")
