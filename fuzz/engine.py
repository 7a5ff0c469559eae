"""Runs one target under atheris: `python -m fuzz.engine TARGET [libFuzzer's arguments]`."""

import sys

import atheris

with atheris.instrument_imports(include=["linbound"]):
    from fuzz.targets import TARGETS

atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]].run)
atheris.Fuzz()
