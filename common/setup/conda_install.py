"""Usage: conda_install.py CLIENT CACHE FOLDER SPEC...

Installs packages from conda-forge into FOLDER, with the py-rattler that lies in the folder CLIENT.
"""

from __future__ import annotations

import asyncio
import os
import sys
from pathlib import Path


async def install(cache: Path, folder: Path, specs: list[str]) -> None:
    import rattler  # Importable only once CLIENT is in the search path.

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache / "packages", show_progress=False)


def main() -> int:
    client, cache, folder, *specs = sys.argv[1:]
    sys.path.insert(0, client)
    try:
        asyncio.run(install(Path(cache).resolve(), Path(folder).resolve(), specs))
    except Exception as error:  # rattler's exceptions have no other base in common.
        print(error, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    # rattler's threads outlive their work, and now and then crash Python's orderly shutdown.
    os._exit(main())
