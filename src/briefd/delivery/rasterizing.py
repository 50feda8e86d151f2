"""A program that turns an SVG from standard input into the PNG file that its argument names.

It prints resvg's warnings, which are all that tells of text that was left out for want of a font.
"""

import sys
from pathlib import Path

from resvg_py import svg_to_bytes

# For sharp letters on a dense screen.
_ZOOM = 2.5

if __name__ == "__main__":
    drawing = sys.stdin.buffer.read().decode()
    Path(sys.argv[1]).write_bytes(svg_to_bytes(svg_string=drawing, zoom=_ZOOM, log_information=True))
