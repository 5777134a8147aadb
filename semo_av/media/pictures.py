"""Still pictures as upright 8-bit RGB."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from semo_av.arrays import Image
from semo_av.errors import InputError
from semo_av.media.discovery import PHONE_PICTURE_SUFFIXES
from semo_av.media.info import MAX_PIXELS, check_size

# Pillow goes by content, and hands some other formats to outside programs.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")


def read_picture(path: Path) -> Image:
    formats: tuple[str, ...] = _FORMATS
    if path.suffix.lower() in PHONE_PICTURE_SUFFIXES:
        from pi_heif import register_heif_opener

        register_heif_opener(thumbnails=False)
        formats += ("AVIF", "HEIF")
    try:
        # Pillow warns of odd metadata and of large pictures; we ignore the one and refuse the other.
        with warnings.catch_warnings(action="ignore"), Pillow.open(path, formats=formats) as picture:
            check_size(path, *picture.size)
            ImageOps.exif_transpose(picture, in_place=True)
            return _as_rgb(picture)
    except Pillow.DecompressionBombError as error:
        raise InputError(f"{path}: the picture is over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except Pillow.UnidentifiedImageError as error:
        raise InputError(f"{path}: not a picture in a format that semo-av reads ({', '.join(formats)})") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: the picture cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _as_rgb(picture: Pillow.Image) -> Image:
    if picture.mode.startswith(("I", "F")):  # Pillow's own conversion clips deep grey to white.
        grey = np.nan_to_num(np.asarray(picture, np.float32)).clip(0)
        # Cameras keep 10 or 12 bits in a 16-bit file, so white is the top of the bits in use.
        white = 2 ** int(max(grey.max(), 1)).bit_length() - 1
        picture = Pillow.fromarray((grey * (255 / white)).round().clip(0, 255).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Pillow.alpha_composite(Pillow.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.asarray(picture.convert("RGB"))
