"""A two-card deck for tests to break."""

import io

from PIL import Image, ImageDraw

MANIFEST = """\
format = 1
name = "Café"

[[cards]]
id = "a"
kind = "balls"
edges = ["pink", "blank", "blank", "blank"]
copies = 2
image = "a.png"

[[cards]]
id = "b"
kind = "shaft"
edges = ["pink", "blank", "cyan", "blank"]
action = "all-draw"
name = "Zoë"
image = "b.png"
"""


def picture(top="deeppink", bottom="white", size=(64, 64), kind="PNG"):
    image = Image.new("RGB", (64, 64), "white")
    ImageDraw.Draw(image).rectangle((22, 0, 42, 31), top)
    ImageDraw.Draw(image).rectangle((22, 32, 42, 63), bottom)
    file = io.BytesIO()
    image.resize(size).save(file, kind)
    return file.getvalue()


def files():
    return {"deck.toml": MANIFEST.encode(), "a.png": picture(), "b.png": picture(bottom="cyan")}


def write_deck(folder, changes=None):
    for name, content in (files() | (changes or {})).items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    return folder


def edited(old, new):
    assert old in MANIFEST
    return {"deck.toml": MANIFEST.replace(old, new).encode()}
