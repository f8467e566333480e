"""A character that is one upright square, for looking at materials and morph targets."""

import io

import numpy as np
from PIL import Image

from support.gltf_writer import Gltf

CORNERS = [(-1, 0, 0), (1, 0, 0), (1, 2, 0), (-1, 2, 0)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]


class Placard(Gltf):
    """Its second set of texture coordinates is the first, mirrored. "taller" raises its top by half."""

    def __init__(self):
        super().__init__()
        self.joint = self.node(name="root")
        attributes = {
            "POSITION": self.accessor(CORNERS),
            "NORMAL": self.accessor([(0, 0, 1)] * 4),
            "TEXCOORD_0": self.accessor(UVS),
            "TEXCOORD_1": self.accessor([(1 - u, v) for u, v in UVS]),
            "JOINTS_0": self.accessor(np.zeros((4, 4)), "uint8"),
            "WEIGHTS_0": self.accessor([(1, 0, 0, 0)] * 4),
        }
        unused = {"POSITION": self.accessor([(1, 0, 0)] * 4)}
        targets = [unused] * 5 + [{"POSITION": self.accessor([(0, 0, 0)] * 2 + [(0, 1, 0)] * 2)}]
        mesh = self.mesh(
            attributes, indices=self.accessor([0, 1, 2, 0, 2, 3], "uint8"), material=0, targets=targets
        )
        self.json["meshes"][mesh]["extras"] = {"targetNames": [*"abcde", "taller"]}
        self.square = self.node(mesh=mesh, skin=self.add("skins", {"joints": [self.joint]}))
        self.material = {"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": True}
        self.add("materials", self.material)

    def halves(self, left, right, **use):
        """A texture of two colours, as a material names it."""
        png = io.BytesIO()
        Image.fromarray(np.array([[left] * 8 + [right] * 8], np.uint8)).save(png, "PNG")
        image = self.add("images", {"bufferView": self.view(png.getvalue())})
        return {"index": self.add("textures", {"source": image}), **use}

    def write(self, path):
        self.save(path)
        (file := path.with_suffix(".character.toml")).write_text(
            f'model = "{path.name}"\nheight = 2\nfacing = "+z"\nup = "+y"\nbody = "creature"\n'
        )
        return file
