"""./lab7 on pictures, which Pillow makes here and reads back. convolution_test.cpp runs this."""

from __future__ import annotations

import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image, ImageCms

PROGRAMS = Path(os.environ["LAB7_PROGRAMS"])
WIDTH, HEIGHT = 37, 19
ORIENTATION = 0x112


def noise(mode: str) -> Image.Image:
    seeded = random.Random(7)
    count = WIDTH * HEIGHT * len(mode)
    return Image.frombytes(mode, (WIDTH, HEIGHT), bytes(seeded.choices(range(256), k=count)))


def convolved(band: Image.Image, weights: list[list[int]], zero: int) -> bytes:
    def at(y: int, x: int) -> int:
        return band.getpixel((x, y)) if 0 <= y < HEIGHT and 0 <= x < WIDTH else 0

    sums = (
        sum(weights[i][j] * at(y - 1 + i, x - 1 + j) for i in range(3) for j in range(3))
        for y in range(HEIGHT)
        for x in range(WIDTH)
    )
    return bytes(min(max(zero + each, 0), 255) for each in sums)


class Pictures(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="my 'pictures' $x ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def run_lab(self, *arguments: str, program: str = "reference") -> subprocess.CompletedProcess:
        command = [PROGRAMS / program, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def filtered(self, picture, name="identity", source="in.png", target="out.png", **options):
        picture.save(self.folder / source, **options)
        outcome = self.run_lab("--force", source, name, target)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
        with Image.open(self.folder / target) as result:
            result.load()
            return result

    def assert_refused(self, words: str, *arguments: str) -> None:
        outcome = self.run_lab(*arguments)
        self.assertEqual(outcome.returncode, 2, outcome.stdout)
        self.assertIn(words, outcome.stderr)
        self.assertNotIn("Traceback", outcome.stderr)
        self.assertFalse(list(self.folder.glob("new.*")))

    def test_each_colour_is_filtered_and_transparency_is_kept(self) -> None:
        picture = noise("RGBA")
        *colours, alpha = self.filtered(picture, "sobel").split()
        for before, after in zip(picture.split(), colours):
            sobel = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]
            self.assertEqual(after.tobytes(), convolved(before, sobel, 128))
        self.assertEqual(alpha.tobytes(), picture.getchannel("A").tobytes())

    def test_a_filter_from_a_file(self) -> None:
        (self.folder / "f.csv").write_text("0,1,0\n0,0,-1\n1,0,0\n")
        expected = convolved(noise("L"), [[0, 1, 0], [0, 0, -1], [1, 0, 0]], 0)
        self.assertEqual(self.filtered(noise("L"), "f.csv").tobytes(), expected)

    def test_blurs_keep_the_brightness_and_have_their_radius(self) -> None:
        for name, radius in (("blur", 3), ("box:7", 7), ("motion:1", 1)):
            result = self.filtered(Image.new("L", (WIDTH, HEIGHT), 200), name)
            self.assertEqual(result.getpixel((radius, 9)), 200)
            self.assertLess(result.getpixel((radius - 1, 9)), 200)

    def test_palettes_and_depths_give_the_pixels_that_a_viewer_shows(self) -> None:
        palette = noise("RGB").quantize(16)
        self.assertEqual(self.filtered(palette).tobytes(), palette.convert("RGB").tobytes())
        bits = noise("L").convert("1")
        self.assertEqual(self.filtered(bits).tobytes(), bits.convert("L").tobytes())
        twice = bytes(byte for byte in noise("L").tobytes() for _ in range(2))
        deep = Image.frombytes("I;16", (WIDTH, HEIGHT), twice)
        self.assertEqual(self.filtered(deep).tobytes(), noise("L").tobytes())

    def test_a_phone_photo_stays_upright_and_keeps_its_colours(self) -> None:
        exif = Image.Exif()
        exif[ORIENTATION] = 6
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        result = self.filtered(
            noise("RGB"), source="IMG 1.JPG", exif=exif, icc_profile=profile, progressive=True
        )
        with Image.open(self.folder / "IMG 1.JPG") as stored:
            upright = stored.transpose(Image.Transpose.ROTATE_270)
        self.assertEqual((result.size, result.tobytes()), (upright.size, upright.tobytes()))
        self.assertEqual(result.info["icc_profile"], profile)
        self.assertNotIn(ORIENTATION, result.getexif())

    def test_the_name_chooses_the_format(self) -> None:
        red = Image.new("CMYK", (WIDTH, HEIGHT), (0, 255, 255, 0))
        result = self.filtered(red, source="in.jpg", target="out.JPEG")
        self.assertEqual(result.format, "JPEG")
        for got, wanted in zip(result.getpixel((5, 5)), (255, 0, 0)):
            self.assertAlmostEqual(got, wanted, delta=3)

    def test_bad_pictures(self) -> None:
        for name in ("whole.png", "whole.jpg", "whole.gif"):
            noise("RGB").save(self.folder / name)
        for ending in ("png", "jpg"):
            whole = (self.folder / f"whole.{ending}").read_bytes()
            (self.folder / f"cut.{ending}").write_bytes(whole[:-300])
            self.assert_refused("damaged or cut short", f"cut.{ending}", "blur", "new.png")
        (self.folder / "empty.png").touch()
        Image.new("1", (8193, 8192)).save(self.folder / "huge.png")
        noise("RGBA").save(self.folder / "clear.png")
        self.assert_refused("whole.gif: it is no PNG or JPEG", "whole.gif", "blur", "new.png")
        self.assert_refused("empty.png: it is empty", "empty.png", "blur", "new.png")
        self.assert_refused("over the limit", "huge.png", "blur", "new.png")
        self.assert_refused("No such file", "absent.png", "blur", "new.png")
        self.assert_refused("transparent pixels", "clear.png", "blur", "new.jpg")

    def test_bad_filters_and_names(self) -> None:
        noise("L").save(self.folder / "in.png")
        (self.folder / "even.txt").write_text("1 0\n0 1\n")
        self.assert_refused("Name a filter", "in.png")
        self.assert_refused("Name a filter", "in.png", "new.png")
        self.assert_refused('no filter named "blurr"', "in.png", "blurr", "new.png")
        self.assert_refused("from 1 to 7", "in.png", "blur:8", "new.png")
        self.assert_refused("from 1 to 7", "in.png", "blur:1.5", "new.png")
        self.assert_refused("takes no radius", "in.png", "edges:2", "new.png")
        self.assert_refused("even.txt is 2 x 2", "in.png", "even.txt", "new.png")
        self.assert_refused("must end in .png or .jpg", "in.png", "blur", "new.bmp")

    def test_nothing_is_overwritten_unasked(self) -> None:
        noise("L").save(self.folder / "in.png")
        before = (self.folder / "in.png").read_bytes()
        (self.folder / "out.png").write_text("mine")
        self.assert_refused("--force", "in.png", "edges", "out.png")
        self.assert_refused("the same file", "--force", "in.png", "edges", "in.png")
        failed = self.run_lab("--force", "in.png", "edges", "out.png", program="skeleton")
        self.assertIn("Did not write out.png", failed.stdout)
        self.assertEqual((self.folder / "out.png").read_text(), "mine")
        self.assertEqual((self.folder / "in.png").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
