"""python -m tests.fuzz --inputs 100000 [--seed N] [PARSER]..."""

import faulthandler
import random
import resource
import signal
import tempfile
import time
from itertools import chain
from pathlib import Path

import click

from tests.fuzz.mutations import mutate
from tests.fuzz.seeds import SEEDS
from tests.fuzz.shapes import SHAPES
from tests.fuzz.targets import TARGETS

# Guards against a hang, far above what any input should take.
CPU_SECONDS_AN_INPUT = 10
ADDRESS_SPACE_BYTES = 1024**3
PUMPED_BYTES = 20_000


@click.command()
@click.argument("parsers", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--inputs", default=10_000, show_default=True, help="For each parser, beside its hostile shapes.")
@click.option("--seed", default=0, show_default=True)
def main(parsers, inputs, seed):
    """Feed damaged and hostile input to the parsers. The first that crashes, hangs or swells ends the run."""
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    faulthandler.register(signal.SIGXCPU, chain=True)
    # Written before each input, since a process that the kernel ends cannot say what it was reading.
    with tempfile.NamedTemporaryFile(prefix="pagehaul-fuzz-", buffering=0, delete=False) as latest:
        click.echo(f"A run that fails leaves its last input in {latest.name}")
        for name in parsers or TARGETS:
            draws = random.Random(f"{name} {seed}")
            damaged = (mutate(draws, SEEDS[name], PUMPED_BYTES) for _ in range(inputs))
            for data in chain(SEEDS[name], map(str.encode, SHAPES[name].values()), damaged):
                latest.seek(0)
                latest.truncate(latest.write(data))
                _allow_cpu_seconds(CPU_SECONDS_AN_INPUT)
                TARGETS[name](data)
            click.echo(f"{name}: {len(SHAPES[name])} shapes and {inputs} damaged inputs passed")
    Path(latest.name).unlink()


def _allow_cpu_seconds(seconds):
    limit = int(time.process_time()) + 1 + seconds
    resource.setrlimit(resource.RLIMIT_CPU, (limit, resource.getrlimit(resource.RLIMIT_CPU)[1]))


main()
