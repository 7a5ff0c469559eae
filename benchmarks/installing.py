"""Fetches peers and tools when first needed, into a cache that all checkouts share."""

import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

_INSTALLED = Path.home() / ".cache" / "linbound-benchmarks"


class Unavailable(Exception):
    """Why a program cannot run here."""


def from_npm(project: Path) -> Path:
    """Return a copy of a project's folder that has the packages of its lock file."""
    for program in ("node", "npm"):
        if not shutil.which(program):
            raise Unavailable(f"{program} is not installed")
    lock = sha256((project / "package-lock.json").read_bytes()).hexdigest()
    folder = _INSTALLED / "npm" / f"{project.name}-{lock[:8]}"
    shutil.copytree(project, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py*"))
    options = ["--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--loglevel=error"]
    return _install(folder, ["npm", "ci", *options, f"--prefix={folder}"])


def from_pypi(package: str) -> Path:
    """Return a folder to import the package from. Its commands are in its bin."""
    folder = _INSTALLED / sys.implementation.cache_tag / package
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--upgrade", "--no-warn-conflicts"]
    return _install(folder, [*pip, f"--target={folder}", package])


def _install(folder: Path, command: list[str]) -> Path:
    finished = folder / "finished"
    if not finished.exists():
        if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
            raise Unavailable(f"could not install {folder.name}")
        finished.touch()
    return folder
