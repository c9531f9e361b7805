"""Scenes, and their keys."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._native import Error, call

PathName = str | os.PathLike[str]


def presets() -> dict[str, str]:
    """The names of the built-in scenes, each with a line about it."""
    return dict(call("presets").result)


def toml_key(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else toml_value(key)


def toml_value(value: object) -> str:
    """As it would stand in a scene file."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(toml_value(item) for item in value) + "]"
    if isinstance(value, bool | str | os.PathLike):
        return json.dumps(value if isinstance(value, bool) else os.fspath(value), ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value)
    raise Error(f"a key cannot be set to {value!r}")


def flag_value(value: object) -> str:
    """As it would stand after the = of --set."""
    return str(os.fspath(value)) if isinstance(value, str | os.PathLike) else toml_value(value)


def assignments(keys: Mapping[str, object]) -> list[str]:
    return [f"{key}={flag_value(value)}" for key, value in keys.items()]


class Scene:
    """A scene, with any changes to its keys. Each change is checked at once, and a bad one changes nothing.

    `name` is a preset, a scene file or a VDB file. With none, the scene is empty.
    """

    def __init__(self, name: PathName | None = None) -> None:
        source = {"label": "the scene", "text": "format = 2\n", "folder": "", "lone_volume": ""}
        if name is not None:
            source = call("find", name=os.fspath(name)).result
        self._adopt({**source, "folder": os.path.abspath(source["folder"])}, {})

    @classmethod
    def from_text(cls, text: str, folder: PathName = ".") -> Scene:
        """A scene from the text of a scene file, whose paths are relative to `folder`."""
        scene = cls()
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        scene._adopt({**scene._source, "text": text, "folder": os.path.abspath(folder)}, {})
        return scene

    def __getitem__(self, key: str) -> Any:
        """The value of "NODE.KEY": the one that was given, or else its default for this scene."""
        return call("key", key=key, **self._request()).result

    def __setitem__(self, key: str, value: object) -> None:
        """Sets "NODE.KEY", as --set does. A dict such as {"keys": [[0, 1], [2, 0]]} gives it keyframes."""
        self.update({key: value})

    def update(self, keys: Mapping[str, object]) -> None:
        """Sets several keys at once, as those that make sense only together must be."""
        self._adopt(self._source, keys, self._overrides)

    def add(self, kind: str, name: str, **keys: object) -> None:
        """Adds a node, as a table [KIND.NAME] with those keys would."""
        table = "".join(f"{toml_key(key)} = {toml_value(value)}\n" for key, value in keys.items())
        self._adopt({**self._source, "text": f"{self.text}\n[{toml_key(kind)}.{toml_key(name)}]\n{table}"}, {})

    @property
    def nodes(self) -> dict[str, str]:
        """The kind of each node, by its name."""
        return dict(self._nodes)

    @property
    def text(self) -> str:
        """As a scene file, with its comments and the changes."""
        return str(call("text", **self._request()).result)

    def save(self, file: PathName) -> None:
        """Writes a scene file. Its relative paths are rewritten for the file's folder."""
        call("save", file=os.fspath(file), **self._request())

    def copy(self) -> Scene:
        """One that can be changed apart from this."""
        return copy.copy(self)

    def __repr__(self) -> str:
        return f"<brasa.Scene {Path(self._source['label']).name!r}: {', '.join(self._nodes)}>"

    def _request(self) -> dict[str, Any]:
        return {"source": self._source, "overrides": list(self._overrides.values())}

    def _adopt(self, source: dict[str, str], keys: Mapping[str, object], before: dict[str, str] | None = None) -> None:
        kept = {key: text for key, text in (before or {}).items() if key not in keys}
        overrides = kept | dict(zip(keys, assignments(keys), strict=True))
        self._nodes: dict[str, str] = dict(call("describe", source=source, overrides=list(overrides.values())).result)
        self._source, self._overrides = source, overrides
