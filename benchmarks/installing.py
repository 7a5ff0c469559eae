"""Fetches peers and tools when first needed, each into a folder of its own."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

_INSTALLED = Path(__file__).with_name("installed")


class Unavailable(Exception):
    """Why a program cannot run here."""


def from_npm(*packages: str) -> Path:
    """Return a folder whose node_modules has the packages."""
    for program in ("node", "npm"):
        if not shutil.which(program):
            raise Unavailable(f"{program} is not installed")
    npm = ["npm", "install", "--no-package-lock", "--no-audit", "--ignore-scripts"]
    return _install("npm", packages, lambda to: [*npm, "--loglevel=error", f"--prefix={to}"])


def from_pypi(*packages: str) -> Path:
    """Return a folder to import the packages from. Their commands are in its bin."""
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--upgrade", "--no-warn-conflicts"]
    return _install(sys.implementation.cache_tag, packages, lambda to: [*pip, f"--target={to}"])


def _install(runtime: str, packages: tuple[str, ...], command: Callable[[Path], list[str]]) -> Path:
    folder = _INSTALLED / runtime / "+".join(name.rpartition("/")[2] for name in packages)
    finished = folder / "finished"
    if not finished.exists():
        folder.mkdir(parents=True, exist_ok=True)
        if subprocess.run([*command(folder), *packages], stdout=subprocess.DEVNULL).returncode:
            raise Unavailable(f"could not install {', '.join(packages)}")
        finished.touch()
    return folder
