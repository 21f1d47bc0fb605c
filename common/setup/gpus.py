"""The GPUs in this machine, and the machine code to build for them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from system import SetupError, run

PTX_CAPABILITY = 80
# For each major version of CUDA, from NVIDIA's CUDA Compatibility guide and release notes.
OLDEST_DRIVER = {12: 525, 13: 580}
OLDEST_CAPABILITY = {12: 50, 13: 75}


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: int  # 86 for 8.6, or 0 where the driver is too old to tell
    driver: int  # 580 for 580.65.06

    def runs_cuda(self, major: int) -> bool:
        return self.capability >= OLDEST_CAPABILITY[major] and self.driver >= OLDEST_DRIVER[major]


def find_gpus() -> list[Gpu]:
    def query(fields: str) -> str:
        return run(["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"])[1]

    output = query("name,compute_cap,driver_version")
    if '"compute_cap" is not a valid field' in output:
        rows = re.findall(r"^(.+), (\d+)\.", query("name,driver_version"), re.MULTILINE)
        return [Gpu(name, 0, int(driver)) for name, driver in rows]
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


def caveat(gpu: Gpu, known: list[int], cuda_major: int) -> str | None:
    """Why this toolkit is a poor match for the GPU, if it is."""
    if 0 < gpu.capability < OLDEST_CAPABILITY[12]:
        return f"the {gpu.name} is too old for CUDA 12 and 13, so programs use the simulator"
    if gpu.driver < OLDEST_DRIVER[12]:
        return (
            f"driver {gpu.driver} is too old for CUDA 12, which needs {OLDEST_DRIVER[12]}, and for "
            f"CUDA 13, which needs {OLDEST_DRIVER[13]}, so programs may fall back to the "
            "simulator. Update the driver"
        )
    if not gpu.runs_cuda(cuda_major):
        return (
            f"CUDA 13 cannot run on the {gpu.name} with driver {gpu.driver}, so programs may fall "
            "back to the simulator. Try CUDA 12 with NVCC=path"
        )
    if gpu.capability not in known:
        outcome = "the driver compiles the PTX"
        if gpu.capability < PTX_CAPABILITY:
            outcome = "programs use the simulator"
        return f"this nvcc has no machine code for the {gpu.name}, so {outcome}"
    return None


def choose_capabilities(
    arch: str, gpus: list[Gpu], known: list[int], cuda_major: int
) -> tuple[list[int], list[str]]:
    """What to build machine code for, among what nvcc knows, and notes for the user."""
    asked = set(parse_arch(arch))
    if not asked <= set(known):
        raise SetupError(
            f"ARCH={arch} is unknown to this nvcc. Try one of {', '.join(map(str, known))}, "
            "or another toolkit with NVCC=path."
        )
    if asked:
        return sorted(asked), []
    notes = {note for gpu in gpus if (note := caveat(gpu, known, cuda_major))}
    return sorted({gpu.capability for gpu in gpus} & set(known)), sorted(notes)


def machine_name(capability: int) -> str:
    # Only sm_90a has all of the instructions of a GPU of capability 9.0.
    return "sm_90a" if capability == 90 else f"sm_{capability}"


def gencode_flags(capabilities: list[int]) -> list[str]:
    names = map(machine_name, capabilities)
    return [f"-gencode=arch={name.replace('sm', 'compute')},code={name}" for name in names]
