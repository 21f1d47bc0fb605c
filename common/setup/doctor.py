"""Shows what this machine has and what the build would fetch. It fetches nothing itself."""

from __future__ import annotations

import os
import platform
import shutil

from configure import check_checkout_path, toolchain_parser
from fetch import TOOLS, is_fetched, pins
from gpus import Gpu, choose_capabilities, find_gpus, machine_name
from provide import system_has
from system import run, run_main
from toolkit import (
    Toolkit,
    check_cxx,
    inspect_toolkit,
    nvcc_version,
    system_host_compiler,
    system_nvcc,
    toolkit_to_fetch,
)


def show(label: str, text: str) -> None:
    print(f"  {label:14} {text}")


def fetch_state(name: str) -> str:
    return f"in {TOOLS / name}" if is_fetched(name) else f"will be fetched: {pins(name)}"


def show_toolkit(chosen: str, cxx: list[str], gpus: list[Gpu]) -> Toolkit | None:
    """Returns the toolkit, unless a part of it is still to be fetched."""
    nvcc = system_nvcc(chosen)
    if not nvcc:
        name = toolkit_to_fetch(gpus)
        if not is_fetched(name):
            show("nvcc", f"no CUDA 12 or 13 found; {fetch_state(name)}")
            return None
        nvcc = str(TOOLS / name / "bin/nvcc")
    show("nvcc", f"{nvcc_version(nvcc)}, {nvcc}")

    compiler = system_host_compiler(nvcc, cxx)
    show("nvcc's g++", compiler or f"it accepts none of the system's; its own {fetch_state('gxx')}")
    if not compiler and not is_fetched("gxx"):
        return None
    toolkit = inspect_toolkit(nvcc, compiler or str(TOOLS / "gxx/bin/g++"))
    show("CUDA runtime", toolkit.cudart)
    return toolkit


def show_devices(arch: str, gpus: list[Gpu], toolkit: Toolkit | None) -> None:
    for gpu in gpus:
        capability = gpu.capability / 10 or "unknown"
        show("GPU", f"{gpu.name}, capability {capability}, driver {gpu.driver}")
    if not gpus:
        show("GPU", "nvidia-smi shows none, so programs will run on the simulator")
    if "LAB_DEVICE" in os.environ:
        show("LAB_DEVICE", os.environ["LAB_DEVICE"])
    if toolkit:
        capabilities, notes = choose_capabilities(arch, gpus, toolkit.capabilities, toolkit.major)
        show("device code", ", ".join(["compute_80 PTX", *map(machine_name, capabilities)]))
        for note in notes:
            show("note", note)


def main() -> None:
    options = toolchain_parser(__doc__).parse_args()
    check_checkout_path()
    gpus = find_gpus()

    print("For the labs")
    show("Python", platform.python_version())
    check_cxx(options.cxx)
    show("C++", run([*options.cxx, "--version"])[1].splitlines()[0])
    toolkit = show_toolkit(options.nvcc, options.cxx, gpus)
    show_devices(options.arch, gpus, toolkit)

    cuda = f"cuda{toolkit.major}" if toolkit else toolkit_to_fetch(gpus)
    includes = [f"-I{folder}" for folder in toolkit.include_folders] if toolkit else []
    cublas = cuda.replace("cuda", "cublas")
    needs = {
        "lab5": ["opencl"],
        "libraries": ["boost"],
        "grade": ["fmt", "json"],
        "show": ["matplotlib"],
        "test": ["catch2", cublas, "openblas"],
        "bench": [cublas, "matplotlib"],
        "handout": ["markdown"],
        "lint": ["clang-format", "clang-tidy", "ruff", "mypy"],
    }
    commands = run(["make", "help"])[1]  # The students' copy has fewer.
    for goal, names in needs.items():
        if f"make {goal} " not in commands:
            continue
        print(f"For make {goal}")
        for name in names:
            from_system = not is_fetched(name) and system_has(name, [*options.cxx, *includes])
            show(name, "the system's" if from_system else fetch_state(name))
        if goal == "lab5":
            show("oclgrind", shutil.which("oclgrind") or "not installed, so no races are sought")


if __name__ == "__main__":
    run_main(main)
