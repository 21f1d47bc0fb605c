"""What every set-up script needs: running a program, and failing with a message."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable, Sequence


class SetupError(Exception):
    """Its message is ready to print."""


def run(command: Sequence[str], stdin: str = "") -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed. A missing program just fails."""
    try:
        result = subprocess.run(
            command,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        return False, str(error)
    return result.returncode == 0, result.stdout


def say(verb: str, what: str) -> None:
    """One line in the style of make's own. On stderr, since make reads a script's stdout."""
    print(f"  {verb:8} {what}", file=sys.stderr, flush=True)


def run_main(main: Callable[[], None]) -> None:
    """Runs a script, with a message in place of a traceback for what a user can cause."""
    try:
        main()
    except (SetupError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
