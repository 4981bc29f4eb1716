"""What a picture draws, read back from an SVG of it."""

from xml.etree import ElementTree

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

_SVG = "{http://www.w3.org/2000/svg}"


class Drawing:
    def __init__(self, svg):
        self._root = ElementTree.fromstring(svg)
        self.texts = [node.text.strip() for node in self._root.iter(_SVG + "text")]

    @staticmethod
    def of(canvas):
        """All that lies inside a canvas's axes."""
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        with QPainter(generator) as painter:
            canvas.picture.paint(painter, canvas.port, exact=True)
        return Drawing(bytes(buffer.data().data()))

    def lines(self, colour):
        """The pixels along each line of that colour."""
        groups = (group for group in self._root.iter(_SVG + "g") if group.get("stroke") == colour)
        return [
            [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]
            for group in groups
            for line in group.findall(_SVG + "polyline")
        ]
