"""The colours that all the built-in art shares, and the materials under them."""

from content.shapes import Paint

# glTF's properties for each material. Vertex colours do the rest.
MATERIALS = {
    "matte": {"pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.9}},
    "metal": {"pbrMetallicRoughness": {"metallicFactor": 0.3, "roughnessFactor": 0.45}},
    "team": {"pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.9}},
    "water": {
        "pbrMetallicRoughness": {
            "baseColorFactor": [1.0, 1.0, 1.0, 0.7],
            "metallicFactor": 0.0,
            "roughnessFactor": 0.15,
        },
        "alphaMode": "BLEND",
    },
}

TEAM = Paint(0xF2F2F2, "team")
STEEL = Paint(0xC3CCD6, "metal")
BLACK_STEEL = Paint(0x565A68, "metal")
EDGE = Paint(0xEEF3F8, "metal")
IRON = Paint(0x6B7482, "metal")
GOLD = Paint(0xE8B84A, "metal")
CRYSTAL = Paint(0x7FE3FF, "metal")
LEATHER = Paint(0x7A4E2F)
DARK_LEATHER = Paint(0x4A3226)
CLOTH = Paint(0x3E4150)
SKIN = Paint(0xE9B48E)
WHITE = Paint(0xFFFFFF)
BLACK = Paint(0x17161C)
WOOD = Paint(0xA0703F)
BONE = Paint(0xF4EEDC)
RED = Paint(0xB8382F)
EMBER = Paint(0xFFB020)
BLUE = Paint(0x33609F)

STONE = Paint(0xB9AE9C)
PALE_STONE = Paint(0xD8CEBA)
PAVING = Paint(0x9C978C)
SAND = Paint(0xC9AD7C)
GRASS = Paint(0x7A9656)
LEAVES = Paint(0x3F7748)
ROOF = Paint(0xB0553C)
WATER = Paint(0x3FA3BF, "water")
