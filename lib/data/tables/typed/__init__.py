"""Files that declare their columns: ARFF, SPSS, Stata and Parquet. There is no layout to detect in them."""

import pyarrow as pa
import pyreadstat

from lib.data.tables.typed import arff, parquet, statistical
from lib.data.tables.typed.contents import Contents
from lib.errors import UserError

_READERS = {"ARFF": arff.read, "SPSS": statistical.read_spss, "Stata": statistical.read_stata, "Parquet": parquet.read}
FORMATS = tuple(_READERS)

_DAMAGE = (pa.ArrowException, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OSError, UnicodeError)


def read(data: bytes, format: str, max_rows: int) -> Contents:
    """The contents of a file in one of the FORMATS. An ARFF file must be in UTF-8 by now."""
    try:
        return _READERS[format](data, max_rows)
    except _DAMAGE:
        raise UserError(
            "The {format} file cannot be opened. It may be cut short or damaged. Save it again, or as CSV.",
            format=format,
        ) from None
