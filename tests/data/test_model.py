import pickle

import pandas as pd

from lib import read_table
from lib.data.files import File
from lib.data.model import LONG_ROWS
from lib.data.paired import with_test_rows


def test_a_long_table_travels_whole_without_holding_a_column_twice():
    rows = "".join(f"C{at:020},{at % 7}%,{'?' if at % 9 else '2024-03-01'}\n" for at in range(LONG_ROWS))
    table = File.of("long.csv", f"id,share,day\n{rows}".encode()).read(read_table)
    data = pickle.dumps(table)
    back = pickle.loads(data)
    pd.testing.assert_frame_equal(back.frame, table.frame)
    pd.testing.assert_frame_equal(back.written, table.written)
    assert (back.kinds, back.digest, back.separator) == (table.kinds, table.digest, ",")
    assert data.count(b"C00000000000000000007") == 1


def test_a_table_with_test_rows_keeps_what_is_known_of_it():
    own = read_table(b"mass,kind\n70 kg,a\n82 kg,b\n65 kg,a\nTotal,\n", "own.csv")
    paired = with_test_rows(own, own)
    assert (paired.units, len(paired.unused)) == ({"mass": "kg"}, 1)
