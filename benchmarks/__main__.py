"""Run every benchmark, or those named: `python -m benchmarks [NAME ...]`."""

import pkgutil
import subprocess
import sys

import benchmarks

PREFIX = "bench_"
available = [
    m.name.removeprefix(PREFIX)
    for m in pkgutil.iter_modules(benchmarks.__path__)
    if m.name.startswith(PREFIX)
]
for name in sys.argv[1:] or available:
    print(f"\n== {name} ==", flush=True)
    # A process each, so that one's memory and caches don't colour the next.
    subprocess.run([sys.executable, "-m", f"benchmarks.{PREFIX}{name}"], check=True)
