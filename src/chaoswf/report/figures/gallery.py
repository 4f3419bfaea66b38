"""A folder of figures: each as PNG and PDF, and a list with captions and previews for the page."""

import base64
import io
import json
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from chaoswf.report.drawing.style import paper

Location = str | PathLike[str]

_LIST = "figures.json"
_PREVIEW_DPI = 150


class Picture(NamedTuple):
    name: str
    caption: str
    figure: Figure


def save_figures(folder: Location, pictures: Iterable[Picture], heading: str = "") -> None:
    """Write the figures, the most telling first. A generator keeps one in memory at a time."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with paper():
        entries = [_save(Path(folder), picture, heading) for picture in pictures]
    Path(folder, _LIST).write_text(json.dumps(entries), encoding="utf-8")


def saved_figures(folder: Location) -> list[dict[str, Any]]:
    """Each figure's name, caption, preview (WebP, in base64), and its width and height."""
    return json.loads(Path(folder, _LIST).read_text(encoding="utf-8"))


def _save(folder: Path, picture: Picture, heading: str) -> dict[str, Any]:
    """Lay the figure out once: `savefig` would do so again for each format, and draw it twice."""
    name, caption, figure = picture
    if heading:
        figure.suptitle(heading, x=0.01, ha="left")
    canvas = FigureCanvasAgg(figure)
    pixels, size = canvas.print_to_buffer()
    figure.set_layout_engine("none")
    figure.set_layout_engine(None)
    figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
    image.save(folder / f"{name}.png", dpi=(figure.dpi, figure.dpi), compress_level=3)
    width, height = (round(_PREVIEW_DPI * inches) for inches in figure.get_size_inches())
    preview = io.BytesIO()
    image.resize((width, height), Image.Resampling.HAMMING).save(preview, "webp", method=2)
    return {
        "name": name,
        "caption": caption,
        "width": width,
        "height": height,
        "preview": base64.b64encode(preview.getvalue()).decode(),
    }
