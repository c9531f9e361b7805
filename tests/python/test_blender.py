"""A real character that Blender exports as FBX and as glTF gives the same sheet."""

import json
import shutil
import subprocess

import pytest
from support import CHARACTER, SOURCE, share_that_differs, succeed


@pytest.mark.parametrize(("model", "clip"), [("Knight.glb", "Walking_A"), ("Fox.glb", "Run")])
def test_fbx_and_gltf_give_one_sheet(model, clip):
    source = SOURCE.parent / "shared/corpus/models" / model
    if not source.exists():
        pytest.skip("needs the corpus")
    script = CHARACTER / "make_in_blender.py"
    blender = [shutil.which("blender"), "-b", "--python-exit-code", "1", "--python", script, "--", ".", source]
    subprocess.run(blender, check=True, env={"PATH": "/usr/bin:/bin"})  # it takes the first Python on its PATH
    for kind in ("glb", "fbx"):
        clips = json.loads(succeed("inspect", "--json", f"character.{kind}"))["clips"]
        name = next(own["name"] for own in clips if own["name"].startswith(clip))
        succeed("sprite", f"character.{kind}", "--clip", name, "--size", 64, "--directions", 4, "-o", f"{kind}.png")
    assert share_that_differs("glb.png", "fbx.png") < 0.02
