import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from vision.errors import PictureError
from vision.pictures import decode_picture, read_picture, read_shrunk

PIXELS = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
HEIC = Path(__file__).with_name("turned.heic").read_bytes()  # red beside blue, held on its side


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def png_claiming(width, height):
    data = saved(Image.new("L", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns_the_picture_as_a_viewer_does(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(Image.fromarray(PIXELS), kind, exif=exif)
    shown = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert np.array_equal(decode_picture(data, "photo"), shown[..., ::-1])


def test_a_phones_heic_is_read_and_turned_once():
    picture = decode_picture(HEIC, "photo")
    assert picture.shape == (128, 64, 3)
    assert np.allclose(picture[[10, 118], 32], [(30, 30, 200), (200, 30, 30)], atol=8)


def test_a_tiff_is_turned_once():
    data = saved(Image.fromarray(PIXELS), "TIFF", tiffinfo={0x0112: 6})
    assert np.array_equal(decode_picture(data, "scan"), np.rot90(PIXELS, -1)[..., ::-1])


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "bgr"),
    [
        ("L", 90, "JPEG", (90, 90, 90)),
        ("I;16", 90 * 257, "PNG", (90, 90, 90)),
        ("1", 1, "BMP", (255, 255, 255)),
        ("RGBA", (200, 0, 0, 255), "PNG", (0, 0, 200)),
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("LA", (0, 128), "PNG", (127, 127, 127)),
        ("P", (10, 20, 30), "GIF", (30, 20, 10)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (0, 0, 255)),
        ("RGB", (10, 20, 30), "TIFF", (30, 20, 10)),
    ],
)
@pytest.mark.parametrize("longest", [None, 8])
def test_every_colour_mode_becomes_bgr_on_white(mode, colour, kind, bgr, longest):
    image = decode_picture(saved(Image.new(mode, (16, 16), colour), kind), "photo", longest)
    assert (image.shape, image.dtype) == ((longest or 16, longest or 16, 3), np.uint8)
    assert image[3, 3].tolist() == pytest.approx(bgr, abs=2)


def test_shrinking_reports_the_scale_and_never_enlarges(tmp_path):
    path = tmp_path / "Été à table.JPG"
    Image.new("RGB", (900, 1200)).save(path, "JPEG")
    assert [(image.shape, scale) for image, scale in (read_shrunk(path, 500), read_shrunk(path, 5000))] == [
        ((500, 375, 3), 2.4),
        ((1200, 900, 3), 1),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Dear Ann,\n", "not a picture"),
        (saved(Image.fromarray(PIXELS), "JPEG")[:-300], "truncated"),
        (saved(Image.fromarray(PIXELS), "JPEG")[:30], "truncated"),
        (saved(Image.fromarray(PIXELS), "PNG")[:-300], "truncated"),
        (png_claiming(12_000, 10_001), "over the limit of 120 megapixels"),
        (png_claiming(60_000, 60_000), "over the limit of 120 megapixels"),
        (HEIC[:-20], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, data, cause):
    (tmp_path / "photo.jpg").write_bytes(data)
    with pytest.raises(PictureError, match=rf"photo\.jpg: .*{cause}"):
        read_picture(tmp_path / "photo.jpg")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(PictureError, match="no such file"):
        read_picture(tmp_path / "gone.jpg")
    with pytest.raises(PictureError, match="a folder"):
        read_picture(tmp_path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "GIF", "BMP", "WEBP"])
def test_damaged_files_are_read_or_refused_but_never_crash(kind):
    chance = np.random.default_rng(1)
    whole = np.frombuffer(saved(Image.fromarray(PIXELS[:8, :8]), kind), np.uint8)
    refused = 0
    for _ in range(40):
        data = whole[: chance.integers(len(whole) // 2, len(whole) * 2)].copy()
        data[chance.integers(len(data), size=2)] = chance.integers(256)
        try:
            assert decode_picture(data.tobytes(), "photo", longest=64).shape[2] == 3
        except PictureError:
            refused += 1
    assert refused
