"""Chooses the compilers, fetching what is missing, and writes them to BUILD/toolchain.mk."""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
from dataclasses import asdict
from pathlib import Path

from fetch import fetch
from gpus import choose_capabilities, find_gpus, gencode_flags, parse_arch
from system import SetupError, run_main, say
from toolkit import (
    Toolkit,
    check_cxx,
    inspect_toolkit,
    system_host_compiler,
    system_nvcc,
    toolkit_to_fetch,
    try_host_compiler,
)


def toolchain_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--cxx", type=shlex.split, required=True, help="make's CXX")
    parser.add_argument("--nvcc", required=True, help="make's NVCC; empty to look for one")
    parser.add_argument("--arch", required=True, help="make's ARCH; empty for the GPUs present")
    return parser


def check_checkout_path() -> None:
    """nvcc gives paths to a shell unescaped, and the loader splits its own at colons."""
    if found := re.search(r'["`\\:;]|\$[({]', os.getcwd()):
        raise SetupError(
            f"The path {os.getcwd()} has {found[0]} in it, which nvcc or the loader cannot handle. "
            "Rename that folder, or move the checkout."
        )


def write_atomically(path: Path, text: str) -> None:
    scratch = path.with_name(f"{path.name}.{os.getpid()}")
    scratch.write_text(text)
    scratch.replace(path)


def claim(build: Path) -> None:
    """Marks a new or empty build folder, and its new parents, as one that `make clean` deletes."""
    if not build.parent.exists():
        claim(build.parent)
    build.mkdir(exist_ok=True)
    if not any(build.iterdir()):
        (build / ".made-by-make").touch()


def fingerprint(programs: list[str]) -> str:
    """Changes when one of the programs is replaced, moved or upgraded."""
    paths = [os.path.realpath(path) for path in map(shutil.which, programs) if path]
    return " ".join(f"{path}@{os.path.getmtime(path):.0f}" for path in paths)


def fetch_host_compiler(nvcc: str) -> str:
    say("note", f"{nvcc} accepts none of this system's C++ compilers, so it gets its own")
    compiler = str(fetch("gxx") / "bin/g++")
    works, output = try_host_compiler(nvcc, compiler)
    if not works:
        raise SetupError(f"{nvcc} cannot compile:\n{output}Try another toolkit with NVCC=path.")
    return compiler


def load_toolkit(nvcc: str, cxx: list[str], cache: Path) -> Toolkit:
    """Trying compilers takes a second or two, so the answer is kept until one of them changes."""

    def key(host_compiler: str) -> list[str]:
        return [os.getcwd(), nvcc, *cxx, fingerprint([nvcc, *cxx, host_compiler])]

    if cache.is_file():
        saved = json.loads(cache.read_text())
        if saved["key"] == key(saved["toolkit"]["host_compiler"]):
            return Toolkit(**saved["toolkit"])
    toolkit = inspect_toolkit(nvcc, system_host_compiler(nvcc, cxx) or fetch_host_compiler(nvcc))
    write_atomically(
        cache, json.dumps({"key": key(toolkit.host_compiler), "toolkit": asdict(toolkit)})
    )
    return toolkit


def make_variables(toolkit: Toolkit, cxx: list[str], capabilities: list[int]) -> str:
    libraries = os.path.dirname(toolkit.cudart)
    # LD_LIBRARY_PATH, which selects the simulator, wins over DT_RUNPATH but not over DT_RPATH.
    runpath = ["-Wl,--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", libraries]
    # Naming the compiler's own /usr/include again would break its #include_next.
    includes = [folder for folder in toolkit.include_folders if folder != "/usr/include"]
    variables = {
        "NVCC": [toolkit.nvcc],
        "NVCC_MACHINE_FLAGS": ["-ccbin", toolkit.host_compiler, *gencode_flags(capabilities)],
        "CUDA_MAJOR": [str(toolkit.major)],
        "CUDA_ROOT": [str(Path(toolkit.nvcc).resolve().parent.parent)],
        "CUDA_CPPFLAGS": [word for folder in includes for word in ("-isystem", folder)],
        "CUDA_LDFLAGS": [f"-L{libraries}", *runpath, "-lcudart"],
        "CUDART": [toolkit.cudart],
        "TOOLCHAIN_ID": [fingerprint([toolkit.nvcc, *cxx, toolkit.host_compiler])],
    }
    lines = [f"override {name} := {shlex.join(words)}\n" for name, words in variables.items()]
    return "".join(lines).replace("$", "$$").replace("#", r"\#")


def main() -> None:
    parser = toolchain_parser(__doc__)
    parser.add_argument("build", type=Path)
    options = parser.parse_args()
    # What can be refused is refused before anything is fetched.
    check_checkout_path()
    check_cxx(options.cxx)
    parse_arch(options.arch)

    gpus = find_gpus()
    nvcc = system_nvcc(options.nvcc) or str(fetch(toolkit_to_fetch(gpus)) / "bin/nvcc")
    claim(options.build)
    toolkit = load_toolkit(nvcc, options.cxx, options.build / "compilers.json")
    capabilities, notes = choose_capabilities(
        options.arch, gpus, toolkit.capabilities, toolkit.major
    )
    for note in notes:
        say("note", note)
    write_atomically(
        options.build / "toolchain.mk", make_variables(toolkit, options.cxx, capabilities)
    )


if __name__ == "__main__":
    run_main(main)
