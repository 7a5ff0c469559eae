"""Fuzz the named targets, or all of them, one after another."""

import subprocess
import sys
from pathlib import Path

import click

from fuzz.targets import TARGETS


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(TARGETS))
@click.option("--seconds", type=click.IntRange(1), default=10, help="For each target.")
@click.option("--seed", default=0, help="The fuzzer's seed. With 0 it picks one.")
@click.option("--folder", type=Path, default="build/fuzz", help="For corpora, logs and findings.")
@click.option("--replay", type=click.File("rb"), help="Run this one input, without the fuzzer.")
def main(names, seconds, seed, folder, replay):
    if replay:
        if len(names) != 1:
            raise click.UsageError("--replay needs one target")
        TARGETS[names[0]].run(replay.read())
    else:
        passed = [fuzz(name, seconds, seed, folder / name) for name in names or TARGETS]
        sys.exit(not all(passed))


def fuzz(name, seconds, seed, folder):
    """libFuzzer ends the process that it runs in, so each target gets its own."""
    corpus, log = folder / "corpus", folder / "log"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(TARGETS[name].seeds):
        (corpus / f"seed-{number}").write_bytes(data)
    options = f"-max_total_time={seconds} -seed={seed} -timeout=20 -print_final_stats=1".split()
    engine = [sys.executable, "-m", "fuzz.engine", name, corpus, f"-artifact_prefix={folder}/"]
    with log.open("wb") as output:
        status = subprocess.run([*engine, *options], stdout=output, stderr=output).returncode
    lines = log.read_text(errors="replace").splitlines()
    runs = next((line.split()[-1] for line in lines if "executed_units" in line), "no")
    click.echo(f"{name}: {runs} executions" + (f", FAILED; see {log}" if status else ""))
    return not status


main()
