"""The gallery of pages, and the lessons."""

from lib.ui import page

page.start("Fitscope", sidebar=False)
