"""What the tests share."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

SOURCE = Path(__file__).parents[2]
PROGRAM = Path(os.environ["BRASA_BUILD"], "bin", "brasa")
CHARACTER = SOURCE / "tests/formats/character"

TINY = """format = 1
scene = { fps = 20, frames = 3 }
render = { width = 48, height = 32 }

[gas.fire]  # a box
size = [1, 1, 1]
position = [0, 0.5, 0]
voxel_size = 0.0625

[emitter.burner]
position = [0, 0.25, 0]
radius = 0.2
temperature = 1500
smoke = 0.5
"""


def run(*words, **options):
    return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False, **options)


def succeed(*words, **options):
    ended = run(*words, **options)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def pixels(file):
    return np.asarray(Image.open(file).convert("RGBA"))


def share_that_differs(first, second):
    """Of the pixels that either sheet covers."""
    first, second = pixels(first), pixels(second)
    assert first.shape == second.shape
    return (first != second).any(axis=2).sum() / ((first[..., 3] > 0) | (second[..., 3] > 0)).sum()


def files_in(folder):
    """The bytes of each, hidden ones too."""
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def wait_until(holds, what):
    deadline = time.monotonic() + 300
    while not (result := holds()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result
