"""Runs in a peer's environment. It reads a JSON list of inputs a line, and says how many gave a result.

A peer's work is a context manager, which gives a function from inputs to results.
"""

import importlib
import json
import logging
import sys

if __name__ == "__main__":
    module, work, *arguments = sys.argv[1:]
    answers, sys.stdout = sys.stdout, sys.stderr
    logging.disable(logging.WARNING)
    with getattr(importlib.import_module(module), work)(*arguments) as run:
        for line in sys.stdin:
            print(sum(map(bool, run(json.loads(line)))), file=answers, flush=True)
