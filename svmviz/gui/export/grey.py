"""A painter that turns every colour to grey, in vector files as in images."""

from typing import Any

import numpy as np
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap

# The shares of red, green and blue. By plain brightness the first two classes, blue and orange,
# would be nearly one grey. With these, blue is dark, green is in between and orange is light.
_MIX = np.array([0.4, 0.7, -0.1], np.float32)


def _grey_image(image: QImage) -> QImage:
    made = image.convertToFormat(QImage.Format.Format_RGBA8888)
    if not made.isNull():
        pixels = np.frombuffer(made.bits(), np.uint8).reshape(-1, 4)
        pixels[:, :3] = np.clip(np.rint(pixels[:, :3] @ _MIX), 0, 255)[:, None]
    return made


def _in_grey(value: Any) -> Any:
    """Whatever has no colour comes back as it is."""
    match value:
        case QColor() | str():
            colour = QColor(value)
            channels = colour.red(), colour.green(), colour.blue()
            level = int(np.clip(np.rint(_MIX @ channels), 0, 255))
            return QColor(level, level, level, colour.alpha())
        case QPen() | QBrush():
            copy = type(value)(value)
            copy.setColor(_in_grey(value.color()))
            return copy
        case QImage():
            return _grey_image(value)
        case QPixmap():
            return QPixmap.fromImage(_grey_image(value.toImage()))
    return value


class GreyPainter(QPainter):
    def setPen(self, *arguments: Any) -> None:
        super().setPen(*map(_in_grey, arguments))

    def setBrush(self, *arguments: Any) -> None:
        super().setBrush(*map(_in_grey, arguments))

    def fillRect(self, *arguments: Any) -> None:
        super().fillRect(*map(_in_grey, arguments))

    def fillPath(self, *arguments: Any) -> None:
        super().fillPath(*map(_in_grey, arguments))

    def strokePath(self, *arguments: Any) -> None:
        super().strokePath(*map(_in_grey, arguments))

    def drawImage(self, *arguments: Any) -> None:
        super().drawImage(*map(_in_grey, arguments))

    def drawPixmap(self, *arguments: Any) -> None:
        super().drawPixmap(*map(_in_grey, arguments))
