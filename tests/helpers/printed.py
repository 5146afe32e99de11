"""Reading exported figures and Word files back."""

import re
from io import BytesIO
from xml.etree import ElementTree

import docx
import numpy as np
from PIL import Image
from pypdf import PdfReader


def svg_texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def svg_size_cm(svg):
    root = ElementTree.fromstring(svg)
    return [float(root.get(side).removesuffix("pt")) * 2.54 / 72 for side in ("width", "height")]


def svg_has_colour(svg):
    return any(len(set(rgb)) > 1 for rgb in re.findall(rb"[ \"]#(\w\w)(\w\w)(\w\w)[;\"]", svg))


def png_size_cm(png):
    picture = Image.open(BytesIO(png))
    return list(2.54 * np.divide(picture.size, picture.info["dpi"]))


def png_has_colour(png):
    return bool(np.ptp(np.asarray(Image.open(BytesIO(png)).convert("RGB")), axis=2).any())


class Pdf:
    def __init__(self, content):
        [self.page] = PdfReader(BytesIO(content)).pages
        self.text = self.page.extract_text()
        self.size_cm = [float(side) * 2.54 / 72 for side in self.page.mediabox.upper_right]

    def operands(self, *operators):
        steps = self.page.get_contents().operations
        return [operands for operands, operator in steps if operator in operators]

    @property
    def has_colour(self):
        return any(len(set(rgb)) > 1 for rgb in self.operands(b"rg", b"RG"))

    @property
    def font_sizes(self):
        return {float(size) for _, size in self.operands(b"Tf")}


class Report:
    def __init__(self, content):
        self.document = docx.Document(BytesIO(content))
        self.tables = [
            [[cell.text for cell in row.cells] for row in table.rows]
            for table in self.document.tables
        ]
        self.pictures = [
            self.document.part.related_parts[embed].blob
            for embed in self.document.element.xpath("//a:blip/@r:embed")
        ]

    def texts(self, style):
        return [each.text for each in self.document.paragraphs if each.style.name == style]
