"""The GPUs in this machine, and the machine code to build for them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from system import SetupError, run

PTX_CAPABILITY = 80


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: int  # 86 for 8.6
    driver: int  # 580 for 580.65.06

    def runs_cuda13(self) -> bool:
        return self.capability >= 75 and self.driver >= 580


def find_gpus() -> list[Gpu]:
    query = "--query-gpu=name,compute_cap,driver_version"
    _, output = run(["nvidia-smi", query, "--format=csv,noheader"])
    rows = re.findall(r"^(.+), (\d+)\.(\d), (\d+)\.", output, re.MULTILINE)
    return [Gpu(name, int(major + minor), int(driver)) for name, major, minor, driver in rows]


def parse_arch(arch: str) -> list[int]:
    """The capabilities in ARCH=, which lists them as 90, sm_90 or 9.0."""
    capabilities = []
    for word in arch.replace(",", " ").split():
        match = re.fullmatch(r"(?:sm_?)?(\d\d?)\.?(\d)a?", word)
        if not match:
            raise SetupError(f"ARCH={arch} is not a compute capability. Try 90, sm_90 or 9.0.")
        capabilities.append(int(match[1] + match[2]))
    return capabilities


def choose_capabilities(arch: str, gpus: list[Gpu], known: list[int]) -> tuple[list[int], list[str]]:
    """What to build machine code for, and a note on each GPU that nvcc does not know."""
    asked = parse_arch(arch)
    if not set(asked) <= set(known):
        raise SetupError(
            f"ARCH={arch} is unknown to this nvcc. Try one of {', '.join(map(str, sorted(known)))}, "
            "or another toolkit with NVCC=path."
        )
    if asked:
        return sorted(set(asked)), []
    notes = {
        f"this nvcc has no machine code for the {gpu.name}: "
        + (
            "the driver will compile the PTX"
            if gpu.capability >= PTX_CAPABILITY
            else "programs will use the simulator; try CUDA 12 with NVCC=path"
        )
        for gpu in gpus
        if gpu.capability not in known
    }
    return sorted({gpu.capability for gpu in gpus} & set(known)), sorted(notes)


def gencode_flags(capabilities: list[int]) -> list[str]:
    # Only sm_90a has all of the instructions of a GPU of capability 9.0.
    names = ["90a" if capability == 90 else str(capability) for capability in capabilities]
    return [f"-gencode=arch=compute_{name},code=sm_{name}" for name in names]
