"""What a sandbox shows. It starts empty, and is given only what a compiler or a program needs."""

from __future__ import annotations

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from classroom import RefusalError
from classroom.namespaces import remedies

SYSTEM = ["/usr", "/etc/alternatives", "/etc/ld.so.cache"]
SYSTEM_LINKS = ["/bin", "/sbin", "/lib", "/lib64"]
HELPERS = ["sh", "as", "ld", "addr2line", "oclgrind", "compute-sanitizer"]
KEPT_VARIABLES = ["CUDA_VISIBLE_DEVICES", "CPATH", "LIBRARY_PATH", "OCL_ICD_VENDORS"]
FETCHED_DRIVERS = Path(".tools/opencl/etc/OpenCL/vendors")


def is_under(path: Path, folder: Path) -> bool:
    return path == folder or folder in path.parents


def folders_in(variable: str) -> list[Path]:
    return [Path(each) for each in os.environ.get(variable, "").split(":") if each.startswith("/")]


def toolchain_folders(compilers: list[str]) -> list[Path]:
    """Where the compilers and their libraries lie, as a cluster's modules put them anywhere."""
    folders = [*map(Path, SYSTEM), *folders_in("LD_LIBRARY_PATH")]
    for found in filter(None, map(shutil.which, [*compilers, *HELPERS])):
        for program in (Path(found).absolute(), Path(found).resolve()):
            prefix = program.parent.parent
            if prefix != Path("/") and program.parent.name == "bin":
                for pattern in ("bin", "lib*", "include", "*-linux-*"):
                    folders += prefix.glob(pattern)
            elif prefix != Path("/"):
                folders.append(program)
    return folders


def mounts(shown: list[Path], hidden: list[Path]) -> list[str]:
    """Of two paths that lie one inside the other, the inner one decides. A tie hides."""
    spellings = {
        spelling
        for path in shown
        if path.exists()
        for spelling in (Path(os.path.abspath(path)), path.resolve())
        if spelling != Path("/")
    }
    is_shown = dict.fromkeys(spellings, True)
    for secret in (path.resolve() for path in hidden if path.exists()):
        for spelling in spellings:
            if is_under(secret, spelling.resolve()):
                is_shown[spelling / secret.relative_to(spelling.resolve())] = False

    words: list[str] = []
    last_words: list[str] = []
    for path in sorted(is_shown):
        is_in_sight = next((is_shown[each] for each in path.parents if each in is_shown), False)
        if is_shown[path] and not is_in_sight:
            words += ["--ro-bind", str(path), str(path)]
        elif not is_shown[path] and is_in_sight and path.is_dir():
            words += ["--tmpfs", str(path)]
            last_words += ["--remount-ro", str(path)]
        elif not is_shown[path] and is_in_sight:
            words += ["--ro-bind", "/dev/null", str(path)]
    return [*words, "--dir", os.getcwd(), *last_words]


@dataclass
class Sandbox:
    bwrap: str  # empty where the machine is disposable, and only the limits are wanted
    toolchain: list[Path]
    for_build: list[Path]
    for_run: list[Path]
    hidden: list[Path]
    memory_mb: int
    processes: int
    disk_mb: int

    def walls(self, shown: list[Path], has_gpu: bool = False) -> list[str]:
        """bubblewrap with its options. They are made on the node that runs them."""
        if not self.bwrap:
            return []
        words = [self.bwrap, "--unshare-all", "--unshare-user", "--disable-userns"]
        words += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1"]
        words += ["--setenv", "HOME", "/tmp", "--setenv", "TMPDIR", "/tmp"]
        words += ["--proc", "/proc", "--dev", "/dev"]
        if has_gpu:
            for device in [*Path("/dev").glob("nvidia*"), *Path("/dev").glob("dxg")]:
                words += ["--dev-bind", str(device), str(device)]
            shown = [*shown, Path("/sys")]
        words += ["--remount-ro", "/dev", "--size", str(self.disk_mb << 20), "--tmpfs", "/tmp"]
        for link in map(Path, SYSTEM_LINKS):
            if link.is_symlink():
                words += ["--symlink", os.readlink(link), str(link)]
            else:
                shown = [*shown, link]
        links = [Path(link) for link in SYSTEM_LINKS if Path(link).is_symlink()]
        shown = [
            path.resolve() if any(is_under(path, link) for link in links) else path
            for path in [*self.toolchain, *shown]
        ]
        return [*words, *mounts(shown, self.hidden), "--chdir", os.getcwd()]

    def prove(self) -> None:
        """Refuses unless a sandbox starts here, or none is wanted."""
        if self.bwrap:
            probe = [*self.walls([]), "--", "/bin/sh", "-c", ":"]
            ended = subprocess.run(probe, capture_output=True, text=True, check=False)
            if ended.returncode != 0:
                raise RefusalError(
                    f"No sandbox can start on this machine, so nothing is graded:\n{ended.stderr}\n"
                    + remedies(Path(self.bwrap).resolve())
                )

    def environment(self, device: str, scratch: Path) -> dict[str, str]:
        """Nothing else of the instructor's environment gets in, since it may hold tokens."""
        shown = [*self.toolchain, *map(Path, SYSTEM_LINKS)]
        path = [x for x in folders_in("PATH") if any(is_under(x, folder) for folder in shown)]
        kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        # A cluster's module may name a GPU's driver alone, or bring a loader that sees no other.
        if device == "sim" and FETCHED_DRIVERS.is_dir():
            kept["OCL_ICD_VENDORS"] = f"{FETCHED_DRIVERS.resolve()}/"
        return {
            **kept,
            "PATH": ":".join(map(str, path)),
            "LD_LIBRARY_PATH": ":".join(map(str, folders_in("LD_LIBRARY_PATH"))),
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "LAB_DEVICE": device,
            # PoCL would start a thread a core, and on a large machine pass the limit on them.
            "POCL_CPU_MAX_CU_COUNT": "2",
            "POCL_MAX_PTHREAD_COUNT": "2",
        }
