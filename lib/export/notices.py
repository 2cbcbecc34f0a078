"""The licence notices that must go with every copy of Vega. The script that `vl-convert` bundles has none.

`vega_notices.txt` has the licence files of the npm packages that vl-convert holds, and of the code that those have
taken in. A test fails when vl-convert brings other versions; bring the file up to date then.
"""

from pathlib import Path

VEGA = Path(__file__).with_name("vega_notices.txt").read_text(encoding="utf-8")
# To stand at the top of the script.
VEGA_COMMENT = f"/*!\n{VEGA}*/\n"
