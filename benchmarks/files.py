"""Large files, beside pandas and pyulog. Each reading has a fresh process, for its CPU time and its peak memory."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from dynamics.measured.tables.sources import MAX_BYTES
from tests.flights import as_ulog, known_flight, px4_topics

ROWS = 1_000_000
MEASURE = """
import resource, sys, time
{imports}
path, start = sys.argv[1], time.process_time()
{work}
seconds = time.process_time() - start
try:  # getrusage would count the parent's memory too on Linux
    peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) / 1024
except OSError:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
print(f"{{seconds:5.2f}} s {{peak:4.0f}} MB")
"""
TABLE = (
    "from dynamics.measured.tables.reader import read_table; from dynamics.measured.tables.timeline import timeline",
    "timeline(read_table(path))",
)
FLIGHT = (
    "import dynamics, scipy.signal; from dynamics.measured.flight_logs.comparison import FlightStudy",
    "FlightStudy.of(dynamics.read_flight_log(path))",
)


def measure(path: Path, imports: str, work: str) -> str:
    command = [sys.executable, "-c", MEASURE.format(imports=imports, work=work), str(path)]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[1]
    ).stdout.strip()


def compare(label: str, path: Path, data: bytes, ours: tuple[str, str], peer: str, call: str) -> None:
    path.write_bytes(data)
    theirs = measure(path, f"import {peer}", f"{peer}.{call}")
    print(f"{label:44} {len(data) / 2**20:4.0f} MB file: {measure(path, *ours)}   {peer:6} {theirs}", flush=True)


def as_text(header: str, values: np.ndarray) -> bytes:
    row = ",".join(["%.6f"] * values.shape[1]) + "\n"
    blocks = (row * len(block) % tuple(block.ravel().tolist()) for block in np.array_split(values, 100))
    return (header + "\n" + "".join(blocks)).encode()


def tables(path: Path) -> None:
    values = np.c_[np.arange(ROWS) / 1000, np.random.default_rng(0).normal(size=(ROWS, 6))]
    plain = as_text("t,q1,q2,qd1,qd2,tau1,tau2", values)
    compare("a million rows of 7 columns", path, plain, TABLE, "pandas", "read_csv(path)")
    german = plain.replace(b",", b";").replace(b".", b",")
    compare(
        "  with semicolons and decimal commas", path, german, TABLE, "pandas", "read_csv(path, sep=';', decimal=',')"
    )
    holes = plain.replace(b"00\n", b"00\n\n")
    compare("  with blank rows throughout", path, holes, TABLE, "pandas", "read_csv(path)")
    compare(
        "  with a column of text",
        path,
        german.replace(b"\n", b";on\n"),
        TABLE,
        "pandas",
        "read_csv(path, sep=';', decimal=',')",
    )
    odd = plain.replace(b"00\n", b"00\n# marker\n")
    compare("  with comments throughout", path, odd, TABLE, "pandas", "read_csv(path, comment='#')")


def flights(path: Path) -> None:
    flight = known_flight(seconds=ROWS / 500, rate=500).in_other_frames()
    text = as_text("t,x,y,z,q0,q1,q2,q3,p,q,r", np.c_[flight.t, flight.position, flight.quaternion, flight.rates])
    compare("a flight of a million rows, with its fit", path, text, FLIGHT, "pandas", "read_csv(path)")
    flight = known_flight(seconds=2400)
    t = np.arange(0, 2400, 0.005)  # most of a real log is sensors and estimator states
    others = {
        name: (t, {"gyro_rad": np.zeros((len(t), 3)), "rest": np.ones((len(t), size))})
        for name, size in (("sensor_combined", 7), ("estimator_states", 31))
    }
    log = as_ulog(px4_topics(flight) | others)
    compare("a 40-minute ULog, with its fit", path, log, FLIGHT, "pyulog", "ULog(path)")
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    refused = "try: dynamics.read_flight_log(path)\nexcept dynamics.InputError: pass"
    print(f"{'refusing a file past the limit':58}{measure(path, 'import dynamics', refused)}")


def main() -> None:
    print("CPU time, and the peak memory of the whole process. The peers only parse.")
    with tempfile.TemporaryDirectory() as folder:
        tables(Path(folder) / "table")
        flights(Path(folder) / "flight")


if __name__ == "__main__":
    main()
