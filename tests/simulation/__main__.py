"""Run the simulation on many seeds, or replay one."""

import sys
import traceback
from collections import Counter

import click

from tests.simulation.simulation import PEOPLE, STORM_SECONDS, simulate


@click.command(help=__doc__)
@click.option("--seeds", type=click.IntRange(1), default=1, help="How many seeds to run.")
@click.option("--first", default=0, help="The seed to begin with.")
@click.option("--people", type=click.IntRange(1), default=PEOPLE, show_default=True)
@click.option("--seconds", default=STORM_SECONDS, show_default=True, help="Virtual, of faults.")
@click.option("--trace", is_flag=True, help="Print every request, message and fault.")
def main(seeds, first, people, seconds, trace):
    failed, totals = [], Counter()
    for seed in range(first, first + seeds):
        try:
            run = simulate(seed, people, seconds, print if trace else None)
        except Exception:
            traceback.print_exc()
            failed.append(seed)
            options = f"--first {seed} --people {people} --seconds {seconds} --trace"
            click.echo(f"seed {seed} failed; replay it: python -m tests.simulation {options}")
            continue
        evidence, network = run.evidence, run.network
        matches = len({match_id for _, match_id, _ in evidence.results})
        totals.update(evidence.seen, matches=matches, trades=evidence.trades.total())
        totals.update(moves=len(evidence.moves))
        click.echo(
            f"seed {seed}: {evidence.seen['requests']} requests, {network.datagrams} datagrams, "
            f"{matches} matches, digest {network.digest:08x}"
        )
    del totals["none"]
    click.echo(", ".join(f"{name} {count}" for name, count in totals.most_common()))
    click.echo(f"{seeds - len(failed)} of {seeds} seeds passed")
    sys.exit(bool(failed))


main()
