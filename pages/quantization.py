"""Image quantization: choosing a few colours for a picture is K-means in colour space."""

from lib.ui import images
from lib.ui.shell import page, screen

page.start("quantization")
picture = images.choose()
shown = screen.live(picture)
images.offer_pins(shown)
screen.views(shown, picture=images.below_picture)
