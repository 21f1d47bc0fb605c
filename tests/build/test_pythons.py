"""What make fetches from PyPI, and make class's own code, on the oldest and the newest Python."""

import configparser
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PYTHONS = [ROOT / f".tools/python-{end}/bin/python3" for end in ("oldest", "newest")]
PACKAGES = configparser.ConfigParser()
PACKAGES.read(ROOT / "common/setup/packages.ini")
USE_EVERYTHING = """
import classroom, importlib, markupsafe._speedups, pkgutil
for module in pkgutil.iter_modules(classroom.__path__):
    if module.name != "similarity":
        importlib.import_module("classroom." + module.name)
"""


class PythonsTest(unittest.TestCase):
    def run_(self, command, folder, **variables):
        ended = subprocess.run(
            command, cwd=folder, env={**os.environ, **variables}, capture_output=True, text=True
        )
        self.assertEqual(ended.returncode, 0, ended.stderr)
        return ended.stderr

    def test_each_pin_has_a_wheel(self):
        pins = [pin for each in PACKAGES.values() for pin in each.get("pypi", "").split()]
        options = ["--dry-run", "--no-deps", "--ignore-installed", "--only-binary=:all:"]
        for python in PYTHONS:
            self.run_([python, "-m", "pip", "install", *options, *pins], ROOT)

    def test_one_checkout_serves_one_python_after_the_other(self):
        with tempfile.TemporaryDirectory() as checkout:
            path = f"{checkout}/.tools/classroom:{ROOT}/common/course:{ROOT}/tests/classroom"
            for python in PYTHONS:
                provide = [python, "-B", ROOT / "common/setup/provide.py", "--cxx=g++", "classroom"]
                self.assertIn("fetch", self.run_(provide, checkout))
                self.assertEqual(self.run_(provide, checkout), "")
                self.run_([python, "-B", "-c", USE_EVERYTHING], ROOT, PYTHONPATH=path)
                self.run_([python, "-B", "-m", "unittest", "test_gradebook"], ROOT, PYTHONPATH=path)
