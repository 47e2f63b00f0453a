"""PNG, JPEG and BMP files as inputs. Pillow says what they hold."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

from tools import refusal

PIXELS = np.random.default_rng(0).integers(0, 256, (5, 6, 3), np.uint8)
PICTURE = Image.fromarray(PIXELS)
BYTES = "u8[1,5,6,3]"


@pytest.fixture
def saved(tmp_path):
    def save(picture, name="picture.png", **options):
        picture.save(tmp_path / name, **options)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *[("a.png", mode, {}) for mode in ["RGB", "RGBA", "L", "LA", "P", "1"]],
        *[("a.bmp", mode, {}) for mode in ["RGB", "RGBA", "L", "P", "1"]],
        ("a.png", "P", {"transparency": 3}),
        ("a.jpg", "RGB", {}),
        ("a.jpg", "L", {}),
        ("é (copy 2).JPEG", "RGB", {"progressive": True}),
        ("really a png.jpg", "RGB", {"format": "PNG"}),
    ],
)
def test_each_kind_gives_its_pixels(heard, saved, name, mode, options):
    path = saved(PICTURE.convert(mode), name, **options)
    expected = np.asarray(Image.open(path).convert("RGBA"))[..., :3]
    assert np.abs(heard(BYTES, path)[0][0] - expected).max() <= (1 if ".j" in name.lower() else 0)


def test_sixteen_bits_keep_their_depth(heard, saved):
    depths = np.arange(30, dtype=np.uint16).reshape(5, 6) * 2001
    assert heard("f32[5,6]", saved(Image.fromarray(depths)))[0] == pytest.approx(depths / 65535, abs=1e-7)


def test_bitmaps_from_the_top_and_with_masks(heard, tmp_path):
    words = np.array([[0xF800, 0x07E0], [0x001F, 0xFFFF]], "<u2")
    header = struct.pack("<IiiHHI20x3I", 40, 2, -2, 1, 16, 3, 0xF800, 0x07E0, 0x001F)
    (path := tmp_path / "a.bmp").write_bytes(struct.pack("<2sI4xI", b"BM", 74, 66) + header + words.tobytes())
    assert heard("f32[2,2,3]", path)[0].tolist() == [[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 1, 1]]]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photographs_are_turned_upright(heard, saved, orientation):
    (exif := Image.Exif())[0x112] = orientation
    path = saved(PICTURE if orientation < 5 else PICTURE.transpose(Image.TRANSPOSE), "a.jpg", exif=exif)
    assert np.abs(heard(BYTES, path)[0][0] - np.asarray(ImageOps.exif_transpose(Image.open(path)))).max() <= 1


def test_values_follow_scale_mean_and_deviation(heard, saved):
    path, planes = saved(PICTURE), PIXELS.transpose(2, 0, 1)[None].astype(float)
    values, process = heard("f32[1,3,5,6]", path)
    assert values == pytest.approx(planes / 255, abs=1e-6) and "from 0 to 1" in process.stderr
    values, process = heard("f32[1,3,5,6]", path, "--scale", "1/128", "--mean", "1,0,-1", "--std", 2, "--bgr")
    expected = (planes[:, ::-1] / 128 - np.array([1, 0, -1])[:, None, None]) / 2
    assert values == pytest.approx(expected, abs=1e-6) and process.stderr == ""


def test_a_quantized_input_gets_the_bytes_or_the_stated_values(heard, saved):
    path, kind = saved(PICTURE), "i8[1,5,6,3](0.5,-128)"
    assert heard(kind, path)[0][0].tolist() == (PIXELS.astype(int) - 128).tolist()
    assert (
        heard(kind, path, "--scale", 0.5, "--mean", -1)[0][0].tolist()
        == np.minimum(PIXELS - 126.0, 127).tolist()
    )


@pytest.mark.parametrize("shape", ["1,1,5,6", "1,5,6,1", "1,30"])
def test_colour_becomes_grey_with_a_note(heard, saved, shape):
    values, process = heard(f"f32[{shape}]", saved(PICTURE), "--scale", 1)
    assert np.abs(values.reshape(5, 6) - np.asarray(PICTURE.convert("L"))).max() <= 0.51
    assert "takes grey" in process.stderr


@pytest.mark.parametrize(
    ("size", "how", "scaled", "corner"),
    [
        ((31, 17), [], (6, 5), (0, 0)),
        ((3, 2), [], (6, 5), (0, 0)),
        ((31, 17), ["--resize", "crop"], (9, 5), (2, 0)),
        ((17, 31), ["--resize", "crop"], (6, 10), (0, 2)),
        ((31, 17), ["--resize", "crop:8"], (14, 8), (4, 2)),
    ],
)
def test_resizing_is_bilinear_as_in_pillow(heard, saved, size, how, scaled, corner):
    grey = np.random.default_rng(1).integers(0, 256, size[::-1], np.uint8)
    values, process = heard("f32[5,6]", saved(Image.fromarray(grey)), "--scale", 1, *how)
    whole = np.asarray(Image.fromarray(grey.astype(np.float32)).resize(scaled, Image.BILINEAR))
    assert values == pytest.approx(whole[corner[1] :, corner[0] :][:5, :6], abs=1e-3)
    assert ("stretched to 6x5" in process.stderr) == (not how)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.bmp"])
def test_a_picture_that_is_cut_off_is_refused(heard, saved, name):
    path = saved(Image.fromarray(np.tile(PIXELS, (9, 9, 1))), name)
    path.write_bytes(path.read_bytes()[:-40])
    assert "cut off" in refusal(heard(BYTES, path)[1])


def test_pictures_that_do_not_fit_are_refused(heard, saved):
    path = saved(PICTURE)
    assert "batch of 1" in refusal(heard("f32[2,3,5,6]", path)[1])
    assert "axis of 1 or 3" in refusal(heard("f32[3,5,3]", path)[1])
    assert "is 6x5, and the model takes 4x4" in refusal(heard("f32[4,4]", path, "--resize", "none")[1])
    assert "raise it" in refusal(heard("f32[4,4]", path, "--resize", "crop:3")[1])
    assert "one number each" in refusal(heard("f32[4,4]", path, "--mean", "1,2,3")[1])
    assert "CMYK" in refusal(heard(BYTES, saved(PICTURE.convert("CMYK"), "a.jpg"))[1])
    assert "other than 0" in refusal(heard(BYTES, path, "--std", "1,0,1")[1], status=2)
    assert "no PNG, JPEG or BMP" in refusal(heard(BYTES, saved(PICTURE, "b.png", format="GIF"))[1])
