"""Words for the fields of a prediction, which docs/student/predicted-time.md describes."""

from __future__ import annotations

from typing import Any

# By a prediction's `bound`. One that is missing here reads well as it is.
LIMITS = {
    "issue": "instruction issue",
    "fp32": "the float units",
    "fp64": "the double units",
    "integer": "the integer units",
    "special": "the special function units",
    "tensor": "the tensor cores",
    "shared": "shared memory bandwidth",
    "constant": "the constant cache",
    "l1": "L1 bandwidth",
    "l2": "L2 bandwidth",
    "dram": "DRAM bandwidth",
    "atomics": "atomics on one address",
    "blocks": "the rate at which blocks start",
    "host_link": "the link to the host",
    "few_blocks": "too few blocks",
    "launch": "launch overhead",
    "to_device": "copies to the device",
    "to_host": "copies to the host",
    "on_device": "copies within the device",
}


def limit_text(bound: str) -> str:
    return LIMITS.get(bound, bound)


def duration_text(microseconds: float) -> str:
    """To three figures, as in 41.2 us or 1.50 ms."""
    value, unit = microseconds, "us"
    for larger in ("ms", "s"):
        if value >= 999.5:
            value, unit = value / 1000, larger
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f} {unit}"


def gpu_text(program: Any) -> str:
    """The GPU's full name, with a warning if its figures were never compared with the hardware."""
    name: str = program.get("name", program["gpu"])
    return name if program.get("measured", True) else f"{name} (from data sheets, unchecked)"
