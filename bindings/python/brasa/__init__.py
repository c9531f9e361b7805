"""Simulates fire, smoke and liquids on the GPU, draws them, and bakes them for games.

>>> scene = brasa.Scene("campfire")
>>> scene["fire.cooling"] = 3.0
>>> with brasa.Simulation(scene) as simulation:
...     simulation.step(frames=10)
...     smoke = simulation.grid("density").array
>>> brasa.bake(scene, "out/fire_####.vdb", up="z")
"""

from ._exports import Take, bake, flipbook, render, sprite, sweep
from ._native import BrasaWarning, Error
from ._scene import Scene, presets
from ._simulation import Grid, Simulation

__all__ = [
    "BrasaWarning",
    "Error",
    "Grid",
    "Scene",
    "Simulation",
    "Take",
    "bake",
    "flipbook",
    "presets",
    "render",
    "sprite",
    "sweep",
]
