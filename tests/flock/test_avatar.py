from io import BytesIO
from itertools import combinations
from typing import get_args

import pytest
from PIL import Image, ImageChops

from crows.domain.flock.avatar import Shape, draw_avatar


def picture(shape, colour):
    return Image.open(BytesIO(draw_avatar(shape, colour)))


def test_an_avatar_is_the_same_square_png_every_time():
    image = picture("circle", "#4f8ef7")

    assert (image.format, image.size) == ("PNG", (512, 512))
    assert draw_avatar("circle", "#4f8ef7") == draw_avatar("circle", "#4F8EF7")


@pytest.mark.parametrize("colour", ["#2fa36b", "#000000", "#ffffff"])
def test_shapes_of_one_colour_differ_at_32_pixels(colour):
    small = {shape: picture(shape, colour).reduce(16).convert("L") for shape in get_args(Shape)}

    for one, other in combinations(small, 2):
        changed = sum(ImageChops.difference(small[one], small[other]).histogram()[24:])
        assert changed >= 6, (one, other)


def test_a_black_crow_stands_out_from_its_ground():
    image = picture("heart", "#000000").convert("L")

    assert image.getpixel((256, 20)) - image.getpixel((180, 200)) > 80


def test_an_unknown_shape_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="circle, square"):
        draw_avatar("blob", "#4f8ef7")
