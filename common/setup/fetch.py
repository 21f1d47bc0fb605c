"""Installs a section of packages.ini into .tools/, whole or not at all."""

from __future__ import annotations

import configparser
import fcntl
import importlib.util
import platform
import re
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from textwrap import indent

from system import SetupError, run, say

# Relative to the checkout, so that no tool ever meets a space in the checkout's own path.
TOOLS = Path(".tools")
PACKAGES = configparser.ConfigParser()
PACKAGES.read(Path(__file__).with_name("packages.ini"), encoding="utf-8")


def pins(name: str) -> str:
    return PACKAGES[name].get("conda") or PACKAGES[name]["pypi"]


def receipts(name: str) -> dict[Path, str]:
    """The files that say what a folder holds. pip's choice of code suits only one Python."""
    texts = {TOOLS / name / ".pins": pins(name)}
    if "pypi" in PACKAGES[name]:
        texts[TOOLS / name / ".python"] = sysconfig.get_config_var("SOABI")
    return texts


def is_fetched(name: str) -> bool:
    return all(path.is_file() and path.read_text() == text for path, text in receipts(name).items())


def fetch(name: str) -> Path:
    """The folder of the named section, fetched first unless it is there as wanted."""
    folder = TOOLS / name
    if is_fetched(name):
        return folder
    from_conda = "conda" in PACKAGES[name]
    if from_conda:
        fetch("rattler")
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_fetched(name):  # Another job may have fetched it while this one waited.
            source = "conda-forge" if from_conda else "PyPI"
            say("fetch", f"{pins(name)} from {source} into {folder}")
            install(name, folder, source)
    return folder


def install(name: str, folder: Path, source: str) -> None:
    """The receipts come last, so an interrupted folder never looks whole."""
    # pip's files can be moved, so the old ones stay until the new are there. conda's cannot.
    fresh = folder.with_name(f".{name}.new") if source == "PyPI" else folder
    remove(fresh)
    try:
        if source == "PyPI":
            install_from_pypi(pins(name).split(), fresh)
            remove(folder)
            fresh.rename(folder)
        else:
            install_from_conda(pins(name).split(), folder)
    except SetupError as error:
        remove(fresh)
        raise SetupError(
            f"Could not fetch {pins(name)} from {source}:\n{indent(str(error).strip(), '  ')}\n"
            + advice_on(str(error))
        ) from error
    for path, text in receipts(name).items():
        path.write_text(text)


def remove(folder: Path) -> None:
    (folder / ".pins").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def advice_on(failure: str) -> str:
    """An installer that lists versions or conflicts has reached its index."""
    if re.search(r"from versions: \d|different [Pp]ython|ResolutionImpossible", failure):
        return (
            f"PyPI answered, and has no build of that for Python {platform.python_version()} on "
            f"{platform.machine()}.\nRun make with another Python, as in PYTHON=python3.12."
        )
    if "No candidates were found" in failure:
        return f"conda-forge answered, and has no build of that for {platform.machine()}."
    return (
        "Check the network and the free disk space, then run the same command again.\n"
        "docs/student/platforms.md says what to do on a machine with no network."
    )


def install_from_conda(specs: list[str], folder: Path) -> None:
    script = Path(__file__).with_name("conda_install.py")
    paths = [script, TOOLS / "rattler", TOOLS / ".cache", folder]
    succeeded, output = run([sys.executable, *map(str, paths), *specs])
    if not succeeded:
        raise SetupError(output)


def install_from_pypi(specs: list[str], folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--quiet", "--retries=1", "--only-binary=:all:", "--no-user", "--target"]
        succeeded, output = run(
            [*find_pip(Path(scratch)), "install", *options, str(folder), *specs]
        )
    if not succeeded:
        raise SetupError(output)


def find_pip(scratch: Path) -> list[str]:
    """A command that runs pip, which many systems leave out of their Python."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if run([sys.executable, "-m", "venv", str(scratch)])[0]:
        return [str(scratch / "bin/python"), "-m", "pip"]
    # Debian and Ubuntu leave out venv's copy too, but let any user download it.
    unpack = 'cd "$0" && apt-get download python3-pip-whl && dpkg-deb --extract ./*.deb .'
    run(["sh", "-c", unpack, str(scratch)])
    for wheel in scratch.glob("usr/share/python-wheels/pip-*.whl"):
        return [sys.executable, str(wheel / "pip")]
    raise SetupError("This Python has no pip. Install the system's python3-pip package.")
