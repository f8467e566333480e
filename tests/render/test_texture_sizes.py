import io

import panda3d.core as p3d
import PIL.Image

from swordplay.formats.model import Image, Material
from swordplay.render.materials import MaterialMode, material_state


def test_a_resized_texture_keeps_its_colour_where_its_alpha_is_zero():
    PIL.Image.new("RGBA", (3, 3), (255, 0, 0, 0)).save(png := io.BytesIO(), "PNG")
    material = Material(base_color_image=Image("red", png.getvalue()))
    texture = material_state(material, MaterialMode(False, False)).get_attrib(p3d.TextureAttrib).get_texture()
    assert texture.get_ram_image_as("RGBA").get_data()[:4] == bytes((255, 0, 0, 0))
