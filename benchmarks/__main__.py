"""`python -m benchmarks [name ...]`: with no name, all but the long `classroom`, `soak` and `tables`."""

import sys
from importlib import import_module

LIBRARY = ("engine", "one_state", "control", "library", "formulas", "files")
APP = ("browser_engine", "stage", "live", "sweep", "network", "waits", "vote")

for name in sys.argv[1:] or LIBRARY + APP:
    print(f"\n== {name}", flush=True)
    import_module(f"benchmarks.{name}").main()
