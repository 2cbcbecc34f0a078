"""What kind of file some bytes are, so that each goes to its reader, or is refused by name."""

import re

from lib.errors import UserError

# How each format starts.
_SIGNATURES = {
    "ARFF": rb"(?i)(?:\s*+%[^\r\n]*+)*+\s*+@relation\b",
    "SPSS": rb"\$FL[23]@",
    "Stata": rb"<stata_dta>|[\x68\x69\x6c\x6e-\x73][\x01\x02]\x01\0",
    "Parquet": rb"PAR1\x15",
    "SPSS portable": rb".{40}ASCII SPSS PORT FILE",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "R": rb"RD[XA][23]\n|X\n\0\0\0",
    "MATLAB": rb"MATLAB \d\.\d MAT",
    "NumPy": rb"\x93NUMPY",
    "pickle": rb"\x80[\x04\x05]\x95|\x80[\x02\x03][c}\](]",
    "Feather": rb"ARROW1\0|FEA1\0",
    "HDF5": rb"\x89HDF",
    "NetCDF": rb"CDF[\x01\x02\x05]",
    "Avro": rb"Obj\x01",
    "ORC": rb"ORC[\0\n\x11].{0,40}\0",
    "SQLite": rb"SQLite format 3\0",
    "Access": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "LIBSVM": rb"[+-]?[\d.]+(?: \d+:[-+.\de]*\.[-+\de]+){2}",
    "PDF": rb"%PDF-",
    "PostScript": rb"%!PS",
    "RTF": rb"\{\\rtf",
    "HTML": rb"(?i)\s*<(?:!doctype html|html|table)\b",
    "SVG": rb"\s*(?:<\?xml.{0,400})?<svg\b",
    "XML": rb"\s*<\?xml",
    "JSON": rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[',
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "7-Zip": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "tar": rb".{257}ustar[ \0]",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF.{4}WEBP",
    "BMP": rb"BM.{4}\0{4}",
    "TIFF": rb"II\*\0|MM\0\*",
    "AVIF": rb".{4}ftypavi[fs]",
    "HEIC": rb".{4}ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "Photoshop": rb"8BPS\0",
    "ICO": rb"\0\0\x01\0",
    "Canon raw": rb".{4}ftypcrx",
    "MP4": rb"\0.{3}ftyp",
}
# Room for the remarks that open an ARFF file.
_START_BYTES = 200_000


def name_of(data: bytes) -> str | None:
    """The format's name. None for plain text, a workbook, and anything unknown."""
    start = data[:_START_BYTES].removeprefix(b"\xef\xbb\xbf")
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.DOTALL)), None)


def no_table(name: str) -> UserError:
    return UserError(
        "This file holds {format} data, which is not read as a table. Save the table as CSV or as an Excel workbook.",
        format=name,
    )
