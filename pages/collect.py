"""Collect reports: a class's answers as one sheet."""

from lib.ui import collecting
from lib.ui.shell import page

page.start("collect")
collecting.show(collecting.offer_uploads())
