import json

import pandas as pd

from . import HERE, given

# %% Load
if given.remark:
    given.remark
columns = given.columns
if given.texts:
    texts = given.texts
    as_text = {"dtype": dict.fromkeys(texts, str), "keep_default_na": False, "na_values": [""]}
    data = pd.read_csv(HERE / "data.csv", header=0, names=columns, skip_blank_lines=False, **as_text)
    # In the file, an apostrophe guards text that a spreadsheet would run as a formula.
    data[texts] = data[texts].replace(r"^'(?=\s*[=+@＝＋－＠-])", "", regex=True)
else:
    data = pd.read_csv(HERE / "data.csv", header=0, names=columns, skip_blank_lines=False)
if given.shaping:
    # The formulas and filters. Medians and the like are fixed, and dates are days since the start of 1970.
    unshaped = json.loads((HERE / "table.json").read_text())
    table = pd.DataFrame(unshaped["columns"], index=range(given.row_count)).astype(given.types)
    data.index = unshaped["rows"]
    given.shaping
    data = data.reset_index(drop=True)
