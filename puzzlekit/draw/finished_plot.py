"""A plot that has been drawn, and how a notebook shows it."""

import base64
import io
from dataclasses import dataclass
from html import escape
from typing import Any

from puzzlekit.core.files import PathLike

DPI = 144
BROWSER_DPI = 96


@dataclass(frozen=True)
class Plot:
    """A finished plot. `.figure` is the matplotlib figure, for those who want to change it.

    `description` says what kind of plot it is, and `finding` what it shows. A screen reader
    reads both.
    """

    figure: Any
    description: str
    finding: str = ""

    def save(self, path: PathLike) -> None:
        """Write the plot to a file, in the format that its name ends with, such as .png."""
        self.figure.savefig(path, dpi=DPI)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        image = io.BytesIO()
        self.figure.savefig(image, format="png", dpi=DPI, metadata={"Software": None})
        width = round(self.figure.get_figwidth() * BROWSER_DPI)
        alt = f"{self.description}. {self.finding}".strip()
        return image.getvalue(), {"width": width, "alt": alt}

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        """JupyterLab drops the alt text of a PNG, so it gets an <img>. A PDF needs the PNG."""
        png, about = self._repr_png_()
        encoded = base64.b64encode(png).decode()
        tag = (
            f'<img class="pk-plot" src="data:image/png;base64,{encoded}" '
            f'width="{about["width"]}" alt="{escape(about["alt"])}">'
        )
        return {"text/html": tag, "image/png": encoded}, {"image/png": about}

    def __repr__(self) -> str:
        return f"<Plot: {self.description}>"
