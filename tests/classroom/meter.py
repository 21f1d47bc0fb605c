"""Measures the time and the memory of all the processes that start inside `with meter:`."""

import contextlib
import ctypes
import os
import re
import resource
import threading
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def descendants():
    """Each one's folder in /proc, and its resident pages."""
    children = {}
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            fields = (path / "stat").read_text().rpartition(")")[2].split()
            children.setdefault(fields[1], []).append((path, int(fields[21])))
    family = list(children.get(str(os.getpid()), []))
    for path, _ in family:
        family += children.get(path.name, [])
    return family


class Meter:
    """Times add up over several uses, and peaks are the highest of them."""

    def __init__(self):
        self.wall = self.cpu = self.family_mb = self.coordinator_mb = 0
        # The processes of a make that is killed then come to us, and their CPU time with them.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def __enter__(self):
        self.has_ended = threading.Event()
        self.watcher = threading.Thread(target=self.watch)
        self.watcher.start()
        self.start = os.times()

    def __exit__(self, *_):
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
        now, start = os.times(), self.start
        self.wall += now.elapsed - start.elapsed
        self.cpu += now.children_user - start.children_user
        self.cpu += now.children_system - start.children_system
        self.has_ended.set()
        self.watcher.join()

    def watch(self):
        while not self.has_ended.wait(0.25):
            family = descendants()
            pages = sum(pages for _, pages in family)
            self.family_mb = max(self.family_mb, pages * resource.getpagesize() / 2**20)
            for path, _ in family:
                with contextlib.suppress(OSError):
                    if b"\0-m\0classroom\0" in (path / "cmdline").read_bytes():
                        # The kernel's own record of the peak, which no sampling can miss.
                        for peak in re.findall(r"VmHWM:\s*(\d+)", (path / "status").read_text()):
                            self.coordinator_mb = max(self.coordinator_mb, int(peak) / 1024)
