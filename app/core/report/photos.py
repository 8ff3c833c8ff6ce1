"""Photos for the report, two to a row, upright and small enough to send by email."""

import io
from collections.abc import Sequence

from PIL import Image, ImageOps
from reportlab import platypus
from reportlab.platypus import Flowable

from app.core.report.blocks import CAPTION, Cell, grid, text
from app.core.survey.model import Photo

BOX = (236, 190)  # points
PIXELS = 900


def photo_grid(photos: Sequence[Photo]) -> list[Flowable]:
    cells: list[Cell] = [[_picture(photo), text(photo.caption or photo.name, CAPTION)] for photo in photos]
    rows = [[*cells[first : first + 2], ""][:2] for first in range(0, len(cells), 2)]
    return [grid(rows, (1, 1), [("TOPPADDING", (0, 0), (-1, -1), 5)])] if rows else []


def _picture(photo: Photo) -> Flowable:
    try:
        with Image.open(io.BytesIO(photo.content)) as opened:
            opened.thumbnail((PIXELS, PIXELS))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return text(f"{photo.name} cannot be shown: it is damaged, or not a JPEG or PNG picture.")
    # Saving it afresh also leaves the camera's data, such as the home's coordinates, out of the report.
    jpeg = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB").save(
        jpeg, "JPEG", quality=85
    )
    jpeg.seek(0)
    return platypus.Image(jpeg, *BOX, kind="proportional", hAlign="LEFT")
