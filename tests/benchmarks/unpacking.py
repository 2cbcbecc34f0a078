"""Measure the peak memory of reading small typed files that stand for large tables, on both sides of the limit.

Run with `python -m tests.benchmarks.unpacking`, on Linux. It fails if a file takes more than 1.5 GB.
"""

import io
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

from lib.data.tables import read_table
from lib.errors import UserError

TARGET_MB = 1500


def two_texts(rows, length):
    return pd.Categorical.from_codes(np.arange(rows) % 2, ["é" + "x" * length, "y" * length])


def parquet_texts(path, rows, length):
    pq.write_table(pa.table({"text": two_texts(rows, length)}), path, store_schema=False, compression="zstd")


def parquet_prefixes(path, rows, length):
    batch = pa.table({"text": ["x" * length, "x" * length + "y"] * 500})
    with pq.ParquetWriter(path, batch.schema, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY") as writer:
        writer.write_table(pa.concat_tables([batch] * (rows // 1000)))


def parquet_numbers(path, rows, columns):
    column = pa.array(np.arange(rows) // 1000 % 2)
    pq.write_table(pa.table({f"c{at}": column for at in range(columns)}), path)


def sparse_arff(path, rows, columns):
    head = "".join(f"@attribute c{at} real\n" for at in range(columns))
    path.write_text(f"@relation a\n{head}@data\n" + "".join(f"{{{n % columns} 1}}\n" for n in range(rows)))


def spss_texts(path, rows, length):
    texts = pd.Series(["😀" + "x" * length, "😀" + "y" * length] * (rows // 2), dtype=object)
    pyreadstat.write_sav(pd.DataFrame({"text": texts}), path, compress=True)


def spss_numbers(path, rows, columns):
    frame = pd.DataFrame({f"c{at}": np.arange(rows) % 2.0 for at in range(columns)})
    pyreadstat.write_sav(frame, path, compress=True)


def stata_long_strings(path, rows, length):
    """A file of short strings, in which the one that it stores is then made long."""
    file = io.BytesIO()
    frame = pd.DataFrame({"text": ["@"] * rows, "n": np.arange(rows) % 3})
    frame.to_stata(file, write_index=False, version=118, convert_strl=["text"])
    text = "😀".encode().ljust(length, b"x")
    data = file.getvalue().replace(b"\2\0\0\0@\0", (length + 1).to_bytes(4, "little") + text + b"\0")
    start = data.index(b"<map>") + 5
    places = np.frombuffer(data, "<i8", 14, start) + (np.arange(14) > 10) * (length - 1)
    path.write_bytes(data[:start] + places.tobytes() + data[start + places.nbytes :])


# How each file is written, and two sizes: far past the limit, and just within it.
FILES = [
    (parquet_texts, (400_000, 20_000), (15_000, 20_000)),
    (parquet_prefixes, (100_000, 20_000), (15_000, 20_000)),
    (parquet_numbers, (100_000, 500), (100_000, 240)),
    (sparse_arff, (10_000, 5000), (10_000, 2400)),
    (spss_texts, (20_000, 20_000), (15_000, 20_000)),
    (spss_numbers, (100_000, 300), (100_000, 240)),
    (stata_long_strings, (400_000, 20_000), (15_000, 20_000)),
]


def read(path):
    """Print the outcome, the processor time and the peak memory of this process."""
    start = time.process_time()
    try:
        outcome = f"read {read_table(path.read_bytes(), 'file').frame.shape}"
    except UserError as error:
        outcome = f"refused: {str(error)[:24]}"
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024
    print(f"{outcome:34} {time.process_time() - start:5.1f} s {peak:5} MB")


def main():
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        for write, *sizes in FILES:
            for size in sizes:
                write(path, *size)
                line = subprocess.check_output([sys.executable, "-m", __spec__.name, path], text=True)
                print(f"{write.__name__:20} {path.stat().st_size // 1024:6} KB  {line}", end="", flush=True)
                peaks.append(int(line.split()[-2]))
    return int(max(peaks) > TARGET_MB)


if __name__ == "__main__":
    sys.exit(read(Path(sys.argv[1])) if sys.argv[1:] else main())
