"""Builds the wheel's Python files. In a clone the library is `lib`; installed, it is `fitscope.lib`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = ("streamlit_app.py", "pages/**/*.py", "lib/**/*.py")
PACKAGE = '''"""Fitscope as a library. It offers the same names as `fitscope.lib`."""

from typing import TYPE_CHECKING

from fitscope.lib import __all__, __getattr__

if TYPE_CHECKING:
    from fitscope.lib import *
'''


def renamed(source: str) -> str:
    """The source with its imports of `lib` pointed at `fitscope.lib`. Every line keeps its number."""
    source = re.sub(r"^( *)from lib\b", r"\1from fitscope.lib", source, flags=re.MULTILINE)
    # `import lib.ml` also binds the name `lib`, which the code below it uses.
    return re.sub(r"^( *)import lib\b", r"\1from fitscope import lib; import fitscope.lib", source, flags=re.MULTILINE)


class WheelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.copies = TemporaryDirectory()
        root, package = Path(self.root), Path(self.copies.name)
        (package / "__init__.py").write_text(PACKAGE, encoding="utf-8")
        for pattern in SOURCES:
            for path in root.glob(pattern):
                copy = package / path.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(renamed(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
        build_data["force_include"].update({str(path): path.name for path in package.iterdir()})

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.copies.cleanup()
