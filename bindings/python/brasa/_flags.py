"""The exports' flags as keyword arguments: `six_way=True` is --six-way. `brasa COMMAND --help` describes them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypedDict

from ._native import Error
from ._scene import PathName, assignments, flag_value

Varied = Mapping[str, Iterable[object]]
Sides = int | tuple[int, int] | str
Several = str | Sequence[str]


class CommonFlags(TypedDict, total=False):
    set: Mapping[str, object]
    device: int | str


class RenderFlags(CommonFlags, total=False):
    api: Literal["vulkan", "opengl"]
    passes: bool
    draft: bool


class BakeFlags(CommonFlags, total=False):
    api: Literal["vulkan", "opengl"]
    up: Literal["y", "z"]
    staggered: bool
    gas: str
    grids: Several
    bits: Literal[16, 32]
    scale: float
    triangles: int
    vat: bool
    white_water: bool
    loop: int
    range: Sides
    resume: bool
    checkpoint_every: float


class FlipbookFlags(CommonFlags, total=False):
    api: Literal["vulkan", "opengl"]
    grid: Sides
    tile: Sides
    draft: bool
    fps: float
    loop: int
    fade_out: int
    motion: bool
    six_way: bool
    emission: bool
    normals: bool
    depth: bool
    thickness: bool
    all_maps: bool
    pack: Several
    engine: Literal["unity", "unreal", "godot"]
    alpha: Literal["premultiplied", "straight"]
    bits: Literal[8, 16]
    fit: Literal["tight", "camera"]
    cutoff: float
    border: int
    supersample: int
    preview: PathName
    preview_speed: float
    seeds: int
    vary: Varied


class SpriteFlags(CommonFlags, total=False):
    size: int
    directions: int
    frames: int
    palette: PathName
    clip: Several
    hide: Several
    volume: Several
    effect: Several
    gif: bool
    godot: bool
    split: bool


def variations(varied: Varied) -> list[str]:
    """Each as NODE.KEY=A,B,C."""
    texts = []
    for key, values in varied.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise Error(f"vary needs a list of values for {key}, not {values!r}")
        texts.append(f"{key}={','.join(flag_value(value) for value in values)}")
    return texts


def _values_of(name: str, value: object) -> Iterable[str]:
    if isinstance(value, Mapping):
        return variations(value) if name == "vary" else assignments(value)
    if isinstance(value, list | tuple):
        parts = [str(part) for part in value]
        return [("-" if name == "range" else "x").join(parts)] if name in ("grid", "tile", "range") else parts
    return [str(os.fspath(value) if isinstance(value, os.PathLike) else value)]


def words_of(flags: Mapping[str, object]) -> list[str]:
    """As on a command line, whose parser then checks them."""
    words = []
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            words.append(flag if value else f"{flag}=false")  # which overrides a key of the scene's
        elif value is not None:
            words += [word for text in _values_of(name, value) for word in (flag, text)]
    return words
