"""Runs the programs, and prints a row for each figure."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SCENE = str(ROOT / "apps/bench/rain.json")
DISPERSIVE = 'water={"depth": 0.3}'
CAUSTICS = ('output.maps=["height", "normal", "caustics"]', 'light={"azimuth": 45, "elevation": 70}')


@dataclass
class Cost:
    seconds: float
    memory: float  # MB at the peak
    disk: float  # MB


def as_options(settings: tuple[str, ...]) -> list[str]:
    return [f"--set={setting}" for setting in settings]


class Bench:
    def __init__(self, programs: Path, scratch: Path, rounds: int) -> None:
        self.programs = programs
        self.scratch = scratch
        self.output = scratch / "out"
        self.rounds = rounds

    def run(self, program: str, *arguments: str | Path, keeps_output: bool = False) -> Cost:
        """Times a whole process, which starts with no output folder unless that is kept."""
        if not keeps_output:
            shutil.rmtree(self.output, ignore_errors=True)
        command = [str(word) for word in (self.programs / program, *arguments)]
        said = self.scratch / "said"
        quiet = [
            (os.POSIX_SPAWN_OPEN, file, str(said), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600) for file in (1, 2)
        ]
        started = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0)
        seconds = time.perf_counter() - started
        if status != 0:
            raise SystemExit(f"failed: {command}\n{said.read_text(encoding='utf-8')}")
        disk = sum(file.stat().st_size for file in self.output.rglob("*.exr"))
        return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, disk / 1e6)

    def bake(self, *settings: str, backend: str = "cpu", scene: str = SCENE, options: tuple[str, ...] = ()) -> Cost:
        words = ["bake", scene, "-q", "-o", str(self.output), "--backend", backend, *as_options(settings), *options]
        return self.run("ripplebake", *words)

    def read(self, program: str, *arguments: str | Path) -> str:
        return subprocess.check_output([self.programs / program, *arguments], text=True, stderr=subprocess.DEVNULL)

    def report(self, *arguments: str) -> Any:
        return json.loads(self.read("ripplebake", *arguments, "--json"))

    def has_gpu(self) -> bool:
        return any(device.get("kind", "software") != "software" for device in self.report("devices")["devices"])

    def write_scene(self, name: str, scene: dict[str, Any]) -> str:
        path = self.scratch / f"{name}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(scene), encoding="utf-8")
        return str(path)

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        rounds = [[measure() for measure in measures] for _ in range(self.rounds)]
        return [statistics.median(column) for column in zip(*rounds)]

    def compare(
        self, work: str, target: str, plain: tuple[str, ...], costly: tuple[str, ...], scene: str = SCENE
    ) -> None:
        less, more = self.medians(
            lambda: self.bake(*plain, scene=scene).seconds, lambda: self.bake(*costly, scene=scene).seconds
        )
        row(work, f"{more / less:.2f}× the time ({more:.2f} against {less:.2f} s)", target)


def row(work: str, measured: str, target: str = "") -> None:
    print(f"{work:<52}{measured:<46}{target}", flush=True)
