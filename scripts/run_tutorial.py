"""Follows docs/tutorial.md in a folder, and fails if one of its commands does.

usage: run_tutorial.py RUNNER [FOLDER]
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TUTORIAL = Path(__file__).resolve().parent.parent / "docs" / "tutorial.md"


def follow(runner: Path, folder: Path) -> None:
    def read(name: str) -> str:
        return (folder / name).read_text()

    variables = os.environ | {"PATH": f"{runner.resolve().parent}{os.pathsep}{os.environ['PATH']}"}
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TUTORIAL.read_text()):
        if language == "sh":
            shell = ["bash", "-euxo", "pipefail", "-c", block]
            subprocess.run(shell, cwd=folder, env=variables, stdin=subprocess.DEVNULL, check=True)
        else:
            with (folder / block.split()[1]).open("a") as file:
                file.write(block + "\n")
    if not re.search(r"linear,conjecture,[1-9]\d*,\d+,0,0,", read("results/mine/verdicts.csv")):
        sys.exit("the sweep was to support the conjecture")
    if warnings := re.findall(r"(?im)^.*(?:warning|overfull).*", read("paper.log")):
        sys.exit("\n".join(warnings))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        follow(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) == 3 else scratch))
