"""`python -m benchmarks [name ...]`: with no name, all but the ten-minute `classroom` and `soak`."""

import sys
from importlib import import_module

for name in sys.argv[1:] or ("engine", "browser_engine", "stage", "live", "network", "files", "vote"):
    print(f"\n== {name}", flush=True)
    import_module(f"benchmarks.{name}").main()
