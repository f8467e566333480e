import pytest

from swordplay.arena.window import picture_format, quality_for
from swordplay.core.errors import SwordplayError


@pytest.mark.parametrize(
    ("renderer", "quality"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", "low"),
        ("GDI Generic", "low"),
        ("Apple Software Renderer", "low"),
        ("D3D12 (Microsoft Basic Render Driver)", "low"),
        ("NVIDIA GeForce RTX 3060/PCIe/SSE2", "high"),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "high"),
    ],
)
def test_a_software_renderer_gets_cheaper_shading(renderer, quality):
    assert quality_for(renderer) == quality


def test_a_screenshots_format_comes_from_its_name():
    assert picture_format("Épée.JPG") == "JPEG"
    with pytest.raises(SwordplayError, match=r"shot\.txt: .* \.png"):
        picture_format("shot.txt")
