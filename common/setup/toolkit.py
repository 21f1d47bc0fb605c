"""Finds a CUDA toolkit, and a host compiler that it accepts."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from gpus import Gpu
from system import SetupError, run

SUPPORTED_MAJORS = (12, 13)
NEWEST_GCC, OLDEST_GCC = 15, 11


@dataclass
class Toolkit:
    """What the build needs to know of an nvcc."""

    nvcc: str
    major: int
    host_compiler: str
    include_folders: list[str]
    cudart: str
    capabilities: list[int]


def nvcc_version(nvcc: str) -> str | None:
    """As in 13.0.88, or None for anything but an nvcc that the course supports."""
    match = re.search(r"release (\d+)\.\d+, V([\d.]+)", run([nvcc, "--version"])[1])
    return match[2] if match and int(match[1]) in SUPPORTED_MAJORS else None


def system_nvcc(chosen: str) -> str | None:
    """The nvcc named by NVCC=, or else the system's, if it has one that will do."""
    if chosen:
        nvcc = shutil.which(os.path.expanduser(chosen))
        if not nvcc or not nvcc_version(nvcc):
            raise SetupError(
                f"NVCC={chosen} is not the nvcc of CUDA 12 or 13. "
                "Give the path of the program itself, or leave NVCC out to have one found."
            )
        return nvcc
    homes = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
    places = ["nvcc", *(f"{home}/bin/nvcc" for home in homes if home)]
    return next((nvcc for nvcc in map(shutil.which, places) if nvcc and nvcc_version(nvcc)), None)


def toolkit_to_fetch(gpus: list[Gpu]) -> str:
    """The section of packages.ini whose programs these GPUs can run."""
    return "cuda13" if all(gpu.runs_cuda(13) for gpu in gpus) else "cuda12"


def check_cxx(cxx: list[str]) -> None:
    probe = (
        "#include <charconv>\n#ifndef __cpp_lib_to_chars\n#error no float std::to_chars\n#endif\n"
    )
    works, output = run([*cxx, "-std=c++17", "-E", "-o", os.devnull, "-x", "c++", "-"], stdin=probe)
    if not works:
        raise SetupError(
            f"{shlex.join(cxx)} cannot build the course:\n  {output.strip()}\n"
            f"Install g++ {OLDEST_GCC} or later, or name it with CXX=path."
        )


def try_host_compiler(nvcc: str, compiler: str) -> tuple[bool, str]:
    """Compiles for real, since nvcc may refuse the compiler's C library as well as its version."""
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "probe.cu")
        source.write_text("__global__ void probe() {}\n")
        output = str(source.with_suffix(".ptx"))
        return run(
            [nvcc, "-ccbin", compiler, "-arch=compute_80", "-ptx", str(source), "-o", output]
        )


def system_host_compiler(nvcc: str, cxx: list[str]) -> str | None:
    """CXX if nvcc accepts it, or else the newest g++ installed beside it that nvcc does."""
    names = [*cxx, *(f"g++-{version}" for version in range(NEWEST_GCC, OLDEST_GCC - 1, -1))]
    compilers = filter(None, map(shutil.which, names))
    return next((name for name in compilers if try_host_compiler(nvcc, name)[0]), None)


def inspect_toolkit(nvcc: str, host_compiler: str) -> Toolkit:
    """Asks nvcc where its parts are, as every way of installing CUDA has its own layout."""
    _, plan = run([nvcc, "-ccbin", host_compiler, "--dryrun", "-c", "probe.cu"])
    settings = re.findall(r"^#\$ (?:SYSTEM_INCLUDES|INCLUDES|LIBRARIES)=(.*)", plan, re.MULTILINE)
    words = [word for word in shlex.split(" ".join(settings)) if word != "-isystem"]
    includes = [re.sub("^-I", "", word) for word in words if not word.startswith("-L")]
    libraries = [Path(word[2:]) for word in words if word.startswith("-L")]

    cudarts = [folder / "libcudart.so" for folder in libraries if folder.name != "stubs"]
    cudarts.append(Path(run([host_compiler, "-print-file-name=libcudart.so"])[1].strip()))
    cudart = next(filter(Path.is_file, cudarts), None)
    if not cudart:
        raise SetupError(
            f"The toolkit of {nvcc} has no libcudart.so. "
            "Install its runtime's development package, or choose another with NVCC=path."
        )
    codes = re.findall(r"sm_(\d+)", run([nvcc, "--list-gpu-code"])[1])
    return Toolkit(
        nvcc=nvcc,
        major=int(str(nvcc_version(nvcc)).split(".")[0]),
        host_compiler=host_compiler,
        include_folders=[os.path.realpath(folder) for folder in includes],
        cudart=str(cudart.parent.resolve() / cudart.name),
        capabilities=sorted(set(map(int, codes))),
    )
