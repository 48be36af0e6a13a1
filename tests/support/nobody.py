"""A copy of the program for the user nobody, who may not be able to read our own Python or virtualenv."""

import shutil
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import ketchup_pbem
from ketchup_pbem.outgoing.sources import BUILT_IN


def install(folder):
    """Returns the `ketchup` command."""
    python, library = _interpreter(), folder / "lib"
    library.mkdir()
    for source in {Path(ketchup_pbem.__file__).parent, BUILT_IN, *_dependencies("ketchup-pbem")}:
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, library / source.name)
    (folder / "ketchup").write_text(f'#!/bin/sh\nPYTHONPATH={library} exec {python} -S -m ketchup_pbem "$@"\n')
    (folder / "ketchup").chmod(0o755)
    return folder / "ketchup"


def _interpreter():
    name = "python{}.{}".format(*sys.version_info)
    for python in (Path(sys.executable).resolve(), Path("/usr/bin", name)):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-S", "-c", "import sqlite3, ssl"], user="nobody", cwd="/", check=True)
            return python
    return pytest.skip(f"install {name} for all users for this test")


def _dependencies(name):
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            tops = {file.parts[0] for file in package.files} - {"..", "__pycache__"}
            yield from (Path(package.locate_file(top)) for top in tops)
            yield from _dependencies(requirement.name)
