"""The report: the pinned results side by side, and the file that is made of them."""

from lib.ui.frame import page

page.start("report")
