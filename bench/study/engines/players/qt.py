"""Qt 5's QPainter, on its raster engine."""

from PyQt5.QtCore import QRectF
from PyQt5.QtGui import QColor, QImage, QPainter

from .native import frames


def faded(image: QImage, alpha: int) -> QImage:
    """Under `Plus`, Qt's opacity fades the saturated sum and not the sprite, which is another blend."""
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    painter = QPainter(image)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
    painter.fillRect(image.rect(), QColor(0, 0, 0, alpha))
    painter.end()
    return image


for frame in frames():
    target = QImage(frame["size"][0], frame["size"][1], QImage.Format.Format_RGB32)
    target.fill(QColor(*frame["background"]))
    for draw in frame["draws"]:
        painter = QPainter(target)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(draw["x"] + draw["width"] / 2, draw["y"] + draw["height"] / 2)
        painter.rotate(draw["degrees"])
        if draw["additive"]:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        else:
            painter.setOpacity(draw["alpha"] / 255)
        place = QRectF(-draw["width"] / 2, -draw["height"] / 2, draw["width"], draw["height"])
        if draw["picture"]:
            image = faded(QImage(draw["picture"]), draw["alpha"] if draw["additive"] else 255)
            painter.drawImage(place, image, QRectF(*draw["rect"]))
        else:
            painter.fillRect(place, QColor(*draw["color"]))
        painter.end()
    target.save(frame["output"])
