"""A scene that runs, with its grids and pictures as NumPy arrays."""

from __future__ import annotations

import atexit
import math
import operator
import threading
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from ._native import Answer, Error, Progress, call, call_here, stop_daemons
from ._scene import PathName, Scene

_LARGEST_VALUE = 65504  # of the half floats in which a gas is kept


@dataclass(frozen=True, eq=False)
class Grid:
    """Values on a box of voxels. Y is up."""

    array: npt.NDArray[np.float32]
    """Indexed [x, y, z], and for a vector [x, y, z, component]."""
    origin: tuple[float, float, float]
    """The centre of voxel [0, 0, 0], in metres."""
    voxel_size: float
    """In metres."""


def _close(address: int) -> None:
    call_here("close", lambda *_: 1, simulation=address)


class Simulation:
    """Runs a scene as `brasa render` and `brasa bake` do. Later changes to the scene do not reach it.

    It starts at frame 0, the end of the warm-up. Close it, or use `with`, to free the device's memory.
    `device` is an index or part of a name. `draft` coarsens the scene as --draft does, for a machine with no GPU.
    As a notebook cell's value, it shows its present frame.
    """

    def __init__(self, scene: Scene | PathName, *, device: int | str = "", draft: bool = False) -> None:
        scene = scene if isinstance(scene, Scene) else Scene(scene)
        opened = call("open", device=str(device), draft=bool(draft), **scene._request()).result
        self._address: int = opened["simulation"]
        self._closer = weakref.finalize(self, _close, self._address)
        # _close_all() first stops the threads that use it. The stubs miss that this is a property.
        self._closer.atexit = False  # type: ignore[misc]
        self._lock = threading.Lock()
        self._user: int | None = None
        _open.add(self)
        self.device: str = opened["facts"]["device"]
        """The name of the device that it runs on."""
        self.fps: float = opened["facts"]["fps"]
        """Frames in a second."""

    @property
    def frame(self) -> int:
        """The frame that it has reached. Frame N is file N of a bake."""
        return int(self._call("step", frames=0).result)

    def step(self, frames: int = 1, *, progress: Progress | None = None) -> None:
        """Runs on, even past the scene's last frame. `progress` gets the share that is done, from 0 to 1."""
        if not 0 <= operator.index(frames) <= 1_000_000:
            raise Error(f"frames is {frames}, not from 0 to 1000000")
        self._call("step", frames=int(frames), progress=progress)

    def grid(self, name: str, node: str = "") -> Grid:
        """A copy of a grid, with the values and units of a bake. It spans the box, or with none all that is simulated.

        A gas has density, flame, fuel, temperature, velocity and Cd. A liquid has surface, velocity, foam and
        temperature. `node` names the gas or liquid, if there are several.
        """
        facts, data = self._call("grid", name=name, node=node)
        array = np.frombuffer(data, np.float32).reshape(facts["shape"])
        return Grid(array, tuple(facts["origin"]), facts["voxel_size"])

    def set_grid(self, name: str, values: Grid | npt.ArrayLike, node: str = "") -> None:
        """Replaces a gas's density, flame, fuel, temperature or velocity.

        A Grid may lie anywhere and have any voxel size; the gas around it stays as it is. A bare array must have the
        shape that grid() gives now. A velocity loses its divergence, as in any step.
        """
        if not isinstance(values, Grid):
            own = self.grid(name, node)
            if np.shape(values) != own.array.shape:
                raise Error(f"the array's shape is {np.shape(values)}, and {name}'s is {own.array.shape}; give a Grid")
            values = Grid(np.asarray(values, np.float32), own.origin, own.voxel_size)
        array = np.asarray(values.array, np.float32)
        if array.ndim < 3 or array.shape[3:] != ((3,) if name == "velocity" else ()):
            raise Error(f"{name} is indexed [x, y, z{', 3' * (name == 'velocity')}], but the shape is {array.shape}")
        lowest = -_LARGEST_VALUE if name == "velocity" else 0
        if not np.all((array >= lowest) & (array <= _LARGEST_VALUE)):
            raise Error(f"{name} holds a value that is not from {lowest} to {_LARGEST_VALUE}")
        origin, size = [float(part) for part in values.origin], float(values.voxel_size)
        if len(origin) != 3 or not math.isfinite(sum(origin) + size) or size <= 0:
            raise Error(f"a grid needs three numbers for its origin and a voxel size over 0, not {origin} and {size}")
        if array.size > 0:
            place = {"origin": origin, "voxel_size": size, "size": array.shape[:3]}
            self._call("write", name=name, node=node, data=array.tobytes(), **place)

    def render(self) -> npt.NDArray[np.uint8]:
        """The picture of a PNG file: sRGB with straight alpha, indexed [row, column, RGBA] from the top left."""
        shape, data = self._call("render", form="display")
        return np.frombuffer(data, np.uint8).reshape(shape)

    def render_linear(self) -> npt.NDArray[np.float32]:
        """The picture of an EXR file: linear and premultiplied, before tone mapping."""
        shape, data = self._call("render", form="linear")
        return np.frombuffer(data, np.float16).reshape(shape).astype(np.float32)

    def close(self) -> None:
        """Frees the device. Arrays that were read stay valid."""
        self._refuse_reentry()
        with self._lock:
            self._closer()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Simulation lives on its device, and cannot be copied; copy its Scene")

    def _repr_png_(self) -> bytes | None:
        return bytes(self._call("render", form="png").data) if self._closer.alive else None

    def _refuse_reentry(self) -> None:
        if self._user == threading.get_ident():
            raise Error("a simulation cannot be used from its own progress function")

    def _call(self, name: str, /, **request: Any) -> Answer:
        self._refuse_reentry()
        with self._lock:
            if not self._closer.alive:
                raise Error("the simulation is closed")
            try:
                self._user = threading.get_ident()
                return call(name, simulation=self._address, **request)
            finally:
                self._user = None


_open: weakref.WeakSet[Simulation] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    stop_daemons()
    for simulation in list(_open):
        simulation.close()
