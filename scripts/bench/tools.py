"""Building both sides, and running one process under measurement."""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
WORK = TARGET / "benchmark"
# STAG holds NumPy back, so it lives apart and the others run on current releases.
PACKAGES = {
    "peers": [
        "numpy",
        "scipy",
        "scikit-learn",
        "pyamg",
        "networkit",
        "cvxpy",
        "clarabel",
        "pygsp",
        "faiss-cpu",
    ],
    "stag": ["stag", "scipy", "scikit-learn"],
    # It is built from source, and needs a C compiler and the headers of BLAS and LAPACK.
    "primme": ["primme", "scipy", "scikit-learn"],
}
THREAD_VARIABLES = ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"]
# Set by hand, these keep OpenBLAS from choosing its best kernels.
UNSET_VARIABLES = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]


class Failed(Exception):
    """A process ended with an error."""


class Capped(Exception):
    """A peer was stopped by the timer that it set itself."""


@dataclass
class Finished:
    output: str
    seconds: float
    peak_bytes: int


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def peak_bytes(usage: resource.struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def build() -> list[Path]:
    """The release builds of `runner` and of the example `bench`."""
    targets = ["--workspace", "--bin", "runner", "--example", "bench"]
    command = ["cargo", "build", "--release", "--locked", "--target-dir", str(TARGET), *targets]
    subprocess.run(command, cwd=ROOT, check=True)
    return [TARGET / "release/runner", TARGET / "release/examples/bench"]


def python(environment: str) -> Path:
    """The interpreter of a virtual environment, which is made on first use."""
    folder, packages = WORK / f"venv-{environment}", PACKAGES[environment]
    interpreter, record = folder / "bin/python", folder / "packages.json"
    if not record.exists() or json.loads(record.read_text()) != packages:
        note(f"installing {', '.join(packages)} into {folder}")
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        if subprocess.run([interpreter, "-m", "pip", "install", "--quiet", *packages]).returncode:
            raise Failed(f"{packages[0]} could not be installed; --without leaves a peer out")
        record.write_text(json.dumps(packages))
    return interpreter


def versions(environment: str) -> str:
    script = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))"
    found = run([python(environment), "-c", script, *PACKAGES[environment]], 1).output.split()
    return ", ".join(map(" ".join, zip(PACKAGES[environment], found, strict=True)))


def run(command: list[object], threads: int) -> Finished:
    """Runs a command. A child's peak starts at this process's, so this one imports no NumPy."""
    variables = {key: value for key, value in os.environ.items() if key not in UNSET_VARIABLES}
    variables |= dict.fromkeys(THREAD_VARIABLES, str(threads))
    variables["PYTHONPATH"] = str(ROOT / "scripts")
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors, env=variables)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode == -signal.SIGALRM:
            raise Capped
        if process.returncode != 0:
            raise Failed(f"{' '.join(words)} ended with {process.returncode}:\n{errors.read()}")
        return Finished(output.read(), seconds, peak_bytes(usage))
