"""The games in examples/, installed as a host would install them."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]


@cache
def examples_folder() -> Path:
    """Where pip has put them, once for each run."""
    folder = Path(tempfile.mkdtemp(prefix="linbound-examples-"))
    atexit.register(shutil.rmtree, folder)
    # From a copy, because building leaves files beside the source.
    sources = shutil.copytree(EXAMPLES, folder / "sources")
    projects = sources.glob("*/pyproject.toml")
    packages = [each.parent for each in projects if "linbound.games" in each.read_text()]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    done = subprocess.run(
        [*pip, *OFFLINE, "--target", folder / "installed", *packages],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return folder / "installed"


def examples_environment() -> dict[str, str]:
    """The `env` in which a daemon or command of its own finds them."""
    return {"PYTHONPATH": str(examples_folder())}
