"""What to do on a machine that lets bubblewrap make no user namespace."""

from __future__ import annotations

import re
from pathlib import Path

PROFILE_FILE = "/etc/apparmor.d/cuda-labs-bwrap"


def apparmor_profile(bwrap: Path) -> str:
    """AppArmor goes by a program's real path, which it reads as a pattern."""
    literal = re.sub(r'[\\"*?\[\]{}^]', r"\\\g<0>", str(bwrap))
    return (
        f'abi <abi/4.0>,\nprofile cuda-labs-bwrap "{literal}" flags=(unconfined) {{\n'
        "  userns,\n}\n"
    )


def remedies(bwrap: Path) -> str:
    return (
        "It needs user namespaces. Ubuntu, from 23.10, gives those only to a program that has an "
        "AppArmor profile. There, run this once:\n\n"
        f"sudo tee {PROFILE_FILE} <<'END'\n{apparmor_profile(bwrap)}END\n"
        f"sudo apparmor_parser --replace {PROFILE_FILE}\n\n"
        "docs/instructor/sandbox.md says what that allows, and covers other systems. If this "
        "machine is disposable and holds nothing secret, add SANDBOX=none."
    )
