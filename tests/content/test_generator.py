"""The committed models and sounds are what tools/make_content.py makes, and valid glTF."""

import os
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from support.needs import missing
from swordplay.formats.gltf.reader import read_model

ROOT = Path(__file__).parents[2]
MODELS = ROOT / "models"


def contents(path):
    """Every name and array in a file. Bytes would not do, since machines round the last bit differently."""
    if path.suffix == ".wav":
        with wave.open(str(path)) as sound:
            return [path.name], [np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 32768]
    model = read_model(path)
    names = [*model.skeleton.names, *((clip.name, clip.markers) for clip in model.clips.values())]
    names += [(mesh.name, mesh.material.name) for mesh in model.meshes]
    arrays = [array for mesh in model.meshes for array in (mesh.positions, mesh.colors, mesh.triangles)]
    return names, arrays + [
        np.abs(channel.values) for clip in model.clips.values() for channel in clip.channels
    ]


def test_the_committed_content_is_what_the_generator_makes(tmp_path):
    subprocess.run(
        [sys.executable, ROOT / "tools/make_content.py", tmp_path], check=True, capture_output=True
    )
    made = {path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")}
    assert made == {
        path.relative_to(MODELS) for path in MODELS.rglob("*.*") if path.suffix in (".glb", ".wav")
    }
    for name in sorted(made):
        if (tmp_path / name).read_bytes() != (MODELS / name).read_bytes():
            (names, arrays), (old_names, old_arrays) = contents(tmp_path / name), contents(MODELS / name)
            assert names == old_names, f"{name} is stale; run tools/make_content.py"
            for array, old in zip(arrays, old_arrays, strict=True):
                np.testing.assert_allclose(array, old, atol=1e-3, err_msg=f"{name} is stale")


@pytest.fixture(scope="module")
def validate():
    folder = ROOT / "build/validator"
    if not (npm := shutil.which("npm")):
        missing("the Khronos validator needs npm")
    if not (folder / "node_modules/gltf-validator").is_dir():
        install = [npm, "install", "--no-audit", "--no-fund", "--prefix", folder, "gltf-validator"]
        if subprocess.run(install, capture_output=True).returncode:
            missing("npm could not install gltf-validator")
    environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    script = ["node", ROOT / "tools/validate_content.js"]
    return lambda models: subprocess.run([*script, models], env=environment, capture_output=True, text=True)


def test_the_khronos_validator_accepts_every_model(validate):
    done = validate(MODELS)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"{len(list(MODELS.rglob('*.glb')))} models, 0 errors")


def test_the_validator_script_fails_on_a_broken_model(validate, tmp_path):
    sword = (MODELS / "weapons/longsword.glb").read_bytes()
    (tmp_path / "broken.glb").write_bytes(sword.replace(b'"mesh":0', b'"mesh":7'))
    assert "broken.glb: /nodes/0/mesh" in validate(tmp_path).stderr
