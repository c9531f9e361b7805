"""The commands that write files. Ctrl-C stops one as it stops the command line, and raises KeyboardInterrupt."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ._flags import BakeFlags, FlipbookFlags, RenderFlags, SpriteFlags, Varied, variations, words_of
from ._native import Progress, call
from ._scene import PathName, Scene

if TYPE_CHECKING:
    from typing import Unpack


def _show_progress(share: float) -> None:
    print(f"\r{share:4.0%}", end="", file=sys.stderr, flush=True)


def _run(name: str, progress: Progress | bool, **request: Any) -> None:
    report = _show_progress if progress is True else progress or None
    try:
        call(name, progress=report, **request)
        if report is not None:
            report(1.0)
    finally:
        if progress is True:
            print(file=sys.stderr)


def _export(
    command: str, scene: Scene | PathName | None, output: PathName, progress: Progress | bool, flags: Mapping[str, Any]
) -> None:
    given = scene._request() if isinstance(scene, Scene) else {"source": None, "overrides": []}
    words = [command, *words_of({"set": given["overrides"], "output": output}), *words_of(flags)]
    if scene is not None:
        name = "scene" if isinstance(scene, Scene) else os.fspath(scene)
        words.insert(1, f"./{name}" if name.startswith("-") else name)
    _run("export", progress, words=words, source=given["source"])


def render(
    scene: Scene | PathName, output: PathName, *, progress: Progress | bool = False, **flags: Unpack[RenderFlags]
) -> None:
    """Draws a scene to a.gif, a.mp4, a_####.png or a_####.exr, or its last frame to a.png or a.exr.

    `progress` gets the share that is done, from 0 to 1, and may raise to cancel. True prints it on stderr.
    """
    _export("render", scene, output, progress, flags)


def bake(
    scene: Scene | PathName, output: PathName, *, progress: Progress | bool = False, **flags: Unpack[BakeFlags]
) -> None:
    """Writes a gas or a liquid to a_####.vdb, a liquid's meshes to .obj, .ply or .glb, or particles to .ply."""
    _export("bake", scene, output, progress, flags)


def flipbook(
    scene: Scene | PathName, output: PathName, *, progress: Progress | bool = False, **flags: Unpack[FlipbookFlags]
) -> None:
    """Bakes textures that an engine plays: a.png or a.exr, with a.json and any other maps beside it."""
    _export("flipbook", scene, output, progress, flags)


def sprite(
    scene: Scene | PathName | None, output: PathName, *, progress: Progress | bool = False, **flags: Unpack[SpriteFlags]
) -> None:
    """Draws a pixel-art sheet, a.png with a.json. `scene` may be a model, or None with `effect` or `volume`."""
    _export("sprite", scene, output, progress, flags)


@dataclass(frozen=True)
class Take:
    """One result of a sweep."""

    set: list[str]
    """What was varied, each as NODE.KEY=VALUE."""
    files: list[Path]


def sweep(
    scene: Scene | PathName,
    folder: PathName,
    vary: Varied,
    *,
    export: Literal["render", "bake", "flipbook", "sprite"] = "render",
    output: str | None = None,
    scheduler: PathName | None = None,
    devices: Sequence[int | str] = (),
    progress: Progress | bool = False,
    **flags: Any,
) -> list[Take]:
    """Makes a take for each combination in `vary`, with sheet.png and takes.json, and skips those that are done.

    `flags` are the export's, and `output` is its file's name in each take's folder. `scheduler` is a Dask scheduler's
    address. Without one, it runs on `devices`, or on every GPU.
    """
    given = scene._request() if isinstance(scene, Scene) else {"source": None, "overrides": []}
    _run(
        "sweep",
        progress,
        scene="" if isinstance(scene, Scene) else os.fspath(scene),
        source=given["source"],
        overrides=[],
        varied=variations(vary),
        words=[export, *words_of({"set": given["overrides"], "output": output}), *words_of(flags)],
        folder=os.fspath(folder),
        devices=[str(device) for device in devices],
        scheduler=os.fspath(scheduler or ""),
        python=sys.executable,
    )
    takes = json.loads(Path(folder, "takes.json").read_text(encoding="utf-8"))["takes"]
    return [Take(take["set"], [Path(folder, file) for file in take["files"]]) for take in takes]
