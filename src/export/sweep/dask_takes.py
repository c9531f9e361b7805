"""The Dask client of `brasa sweep --scheduler`, which holds a copy and runs it beside a plan.json.

For the order with index N it writes N.json into that folder, once the take's own folder is there too.
Dask sends run_take() to the workers by value, so they need only the `brasa` program.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def find_program(clients_own: str) -> str:
    beside_python = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    found = shutil.which(clients_own) or shutil.which("brasa", path=beside_python)
    if found is None:
        raise FileNotFoundError("a worker has no brasa program; install Brasa there, or put it on its PATH")
    return found


def run_take(order: str, clients_program: str, working_folder: str, staging: str) -> dict[str, Any]:
    """Runs on a worker. If that does not see the staging folder, the files go back through Dask."""
    from distributed import get_worker

    is_shared = Path(staging, "plan.json").is_file()
    # A new folder for each try, since the program of a worker that was killed may live a moment longer.
    scratch = Path(tempfile.mkdtemp(dir=staging if is_shared else get_worker().local_directory)).absolute()
    (scratch / "order.json").write_text(order, encoding="utf-8")
    ended = subprocess.run(
        [find_program(clients_program), "take", scratch / "order.json", "-o", scratch / "take"],
        cwd=working_folder if Path(working_folder).is_dir() else scratch,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    messages = [text.strip() for text in ("\n" + ended.stderr.decode(errors="replace")).split("\nbrasa: ")]
    warnings = [text.removeprefix("warning: ") for text in messages if text.startswith("warning: ")]
    faults = [text for text in messages if text and not text.startswith("warning: ")]
    fault = "" if ended.returncode == 0 else faults[-1] if faults else f"brasa ended with status {ended.returncode}"
    outcome: dict[str, Any] = {"folder": f"{scratch.name}/take", "fault": fault, "warnings": warnings}
    if not is_shared:
        outcome["files"] = {} if fault else {file.name: file.read_bytes() for file in (scratch / "take").iterdir()}
        shutil.rmtree(scratch)
    return outcome


def hand_over(staging: Path, index: int, outcome: dict[str, Any]) -> None:
    for name, contents in outcome.pop("files", {}).items():
        file = staging / outcome["folder"] / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents)
    unfinished = staging / f"{index}.part"
    unfinished.write_text(json.dumps(outcome), encoding="utf-8")
    unfinished.replace(staging / f"{index}.json")


def main() -> None:
    try:
        import distributed
    except ImportError:
        sys.exit(f"{sys.executable} has no Dask; install distributed, or name another Python in BRASA_PYTHON")

    staging = Path(__file__).parent
    plan = json.loads((staging / "plan.json").read_text(encoding="utf-8"))
    address = plan["scheduler"]
    where = {"scheduler_file": address} if Path(address).is_file() else {"address": address}
    with distributed.Client(**where, timeout=10) as client:
        shared = (plan["program"], plan["working_folder"], str(staging))
        indices = {
            client.submit(run_take, order, *shared, pure=False): index for index, order in enumerate(plan["orders"])
        }
        for future in distributed.as_completed(indices):
            try:
                outcome = future.result()
            except (distributed.KilledWorker, OSError) as error:
                outcome = {"folder": "", "fault": str(error), "warnings": []}
            hand_over(staging, indices[future], outcome)
            future.release()


if __name__ == "__main__":
    main()
