"""Every kind of model on the same rows, and the one that wins."""

from lib.ui.shell import page, screen
from lib.ui.tables import predicting, source

page.start("models")
table = source.with_test_file(source.choose())
screen.views(screen.live(table), predict=predicting.show)
