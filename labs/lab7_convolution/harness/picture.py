"""Decodes and encodes pictures for ./lab7, from standard input to standard output.

picture.py decode                 a PNG or JPEG -> "height width channels is_opaque", a newline,
                                  and each colour channel in turn, with a byte for each pixel
picture.py encode FORMAT LENGTH   LENGTH bytes of such channels, and then the picture that they came
                                  from, whose transparency and colour profile are kept -> a file
"""

from __future__ import annotations

import io
import sys

from PIL import Image, ImageOps, UnidentifiedImageError

MOST_PIXELS = 1 << 26


def load(data: bytes) -> Image.Image:
    """Upright as a viewer shows it, with 8 bits a channel, in the mode LA or RGBA."""
    Image.MAX_IMAGE_PIXELS = None  # The limit below is checked instead, also before decoding.
    try:
        picture: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
        if picture.width * picture.height > MOST_PIXELS:
            sys.exit(
                f"its {picture.height} x {picture.width} pixels are over the limit of "
                f"{MOST_PIXELS} (8192 x 8192). Scale it down."
            )
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    except UnidentifiedImageError:
        sys.exit(f"it is {'no PNG or JPEG' if data else 'empty'}. Save the picture as PNG or JPEG.")
    except (OSError, SyntaxError, ValueError) as error:
        sys.exit(f"the picture is damaged or cut short ({error}). Save or copy it again.")
    if picture.mode.startswith("I"):  # 16 bits of grey, which convert() would clip and not scale.
        picture = picture.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
    if picture.mode == "CMYK":  # Its profile describes inks, and does not suit the result.
        picture.info.pop("icc_profile", None)
    return picture.convert("LA" if picture.mode in ("1", "L", "LA") else "RGBA")


def is_opaque(alpha: Image.Image) -> bool:
    return alpha.getextrema() == (255, 255)


def decode(data: bytes) -> bytes:
    *colours, alpha = load(data).split()
    header = f"{alpha.height} {alpha.width} {len(colours)} {int(is_opaque(alpha))}\n"
    return header.encode() + b"".join(colour.tobytes() for colour in colours)


def encode(channels: bytes, original: bytes, file_format: str) -> bytes:
    picture = load(original)
    count = picture.width * picture.height
    bands = [
        Image.frombytes("L", picture.size, channels[start : start + count])
        for start in range(0, len(channels), count)
    ]
    result = Image.merge(picture.mode[:-1], bands)
    if not is_opaque(picture.getchannel("A")):
        result.putalpha(picture.getchannel("A"))
    file = io.BytesIO()
    result.save(file, file_format, quality=95, icc_profile=picture.info.get("icc_profile"))
    return file.getvalue()


def main() -> None:
    data = sys.stdin.buffer.read()
    if sys.argv[1] == "decode":
        sys.stdout.buffer.write(decode(data))
    else:
        length = int(sys.argv[3])
        sys.stdout.buffer.write(encode(data[:length], data[length:], sys.argv[2]))


if __name__ == "__main__":
    main()
