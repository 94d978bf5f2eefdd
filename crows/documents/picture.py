"""A picture, upright and of a size and kind that every provider takes."""

import io

from PIL import Image, ImageOps, UnidentifiedImageError

from crows.documents.bounds import Bounds
from crows.documents.document import Document, Picture, Unreadable
from crows.documents.worker import STEP_SECONDS, allow

LONGEST_SIDE = 2000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "ICO", "JPEG2000")
"""The first four spare Pillow from loading its other plugins. EPS is left out: Pillow would run Ghostscript on it."""
_MOST_PIXELS = 64_000_000
_MOST_PNG_BYTES = 1_500_000
_TOO_LARGE = f"It is a picture of more than {_MOST_PIXELS:,} pixels. Send a smaller copy."


def read_picture(data: bytes, bounds: Bounds) -> Document:
    Image.MAX_IMAGE_PIXELS = 4 * _MOST_PIXELS  # a phone's largest JPEG is decoded at a fraction of its size
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            photo = image.format in ("JPEG", "MPO")
            about = f"{'JPEG' if photo else image.format} picture"
            if not photo and getattr(image, "is_animated", False):
                about += ", of which only the first frame or page is read"
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > _MOST_PIXELS:
                raise Unreadable(_TOO_LARGE)
            allow(STEP_SECONDS + 1e-7 * image.width * image.height)
            ImageOps.exif_transpose(image, in_place=True)
            return Document("picture", about, pictures=(encode(_flatten(image), photo),))
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise Unreadable("It is damaged, or no text, document, table or picture that crows knows.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unreadable("It is a damaged picture, or was cut short.") from None


def _flatten(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # converting would clip nearly all of it to white
        image = image.convert("I").point(lambda level: level / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", image.size, "white")  # a new one also leaves behind where a photo was taken
    flat.paste(image, mask=image if mode == "RGBA" else None)
    return flat


def encode(image: Image.Image, photo: bool, page: int = 0) -> Picture:
    """Encode a photo as JPEG, and anything else as PNG if that is small enough: it keeps letters sharp."""
    if not photo:
        image.save(out := io.BytesIO(), "PNG")
        if out.tell() <= _MOST_PNG_BYTES:
            return Picture("image/png", out.getvalue(), page)
    image.save(out := io.BytesIO(), "JPEG", quality=80)
    return Picture("image/jpeg", out.getvalue(), page)
