"""Rows that sum up other rows: totals, subtotals, and sums without a label."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lib.data.cells import numerals
from lib.data.cells.text import Grid, is_filled, matches, raw_bytes, to_mask

_SUM = r"(?:grand |sub[- ]?)?totals?|sum|(?:zwischen)?summe|gesamt|ergebnis|totale|totaal|sous-total"
_CHINESE = "合计|总计|小计|汇总|合計|總計|小計"
_MEAN = "average|mean|平均值?"
_LABEL = rf"(?:{_SUM}|{_MEAN}|{_CHINESE})\s*[:：]?"
# Such as "North Total", "Total for May" or "华北小计".
_WITH_LABEL = rf"{_LABEL}|(?:{_SUM})[ :(].*|.* (?:{_SUM}|average):?|.*(?:{_CHINESE})"
_HINT = re.compile(rf"ota|sum|gesamt|ergebnis|average|mean|{_CHINESE}|平均".encode())
_LABEL_COLUMNS, _NUMBER_COLUMNS = 3, 20
# A report with subtotals is made to be read, so it is no longer than this. In a longer table, only the end is checked.
_REPORT_ROWS = 50_000
_LAST_ROWS = 3
_ROUNDING = 0.002
# A total of totals may reach back over this many of them.
_MOST_BLOCKS = 20


def find(grid: Grid, rows: np.ndarray, typed: np.ndarray) -> np.ndarray:
    """Which of these rows of the grid are totals. `typed` marks the columns of numbers, times and dates."""
    totals = _labelled_at_the_end(grid, rows)
    if len(rows) > _LAST_ROWS and typed.any():
        labelled, unlabelled = _suspects(grid, rows, typed)
        if ((labelled | unlabelled) & ~totals).any():
            totals |= _adding_up(_numbers(grid, rows, typed), labelled | totals, unlabelled)
    return totals


def _labelled_at_the_end(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """Which of the last rows are labelled as a total or a mean, unlike any row above. They need not add up."""
    totals = np.zeros(len(rows), bool)
    last = np.arange(len(rows))[: -_LAST_ROWS - 1 : -1]
    for at, cells in zip(last, grid.rows(rows[last]), strict=True):
        position, label = next((position, cell) for position, cell in enumerate(cells) if cell)
        if not re.fullmatch(_LABEL, label, re.IGNORECASE):
            break
        if to_mask(pc.equal(grid.columns[position], label))[rows].sum() > 1:
            break
        totals[at] = True
    return totals


def _suspects(grid: Grid, rows: np.ndarray, typed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows with a word such as "total", and those that may be sums without one."""
    labelled, unlabelled = np.zeros((2, len(rows)), bool)
    part = slice(0 if len(rows) <= _REPORT_ROWS else -_LAST_ROWS, None)
    texts = [grid.columns[at].take(rows[part]) for at in np.flatnonzero(~typed)[:_NUMBER_COLUMNS]]
    texts = [cells for cells in texts if len(raw_bytes(cells))][:_LABEL_COLUMNS]
    first = grid.columns[0].take(rows[part])
    for cells in [first, *texts]:
        if _HINT.search(bytes(raw_bytes(cells)).lower()):
            labelled[part] |= matches(cells, _WITH_LABEL)
    unlabelled[part] = ~is_filled(texts[0] if texts else first)
    # A sum at the very end may have any label or none, but it outgrows the rows above it.
    *above, last = np.abs(_numbers(grid, rows[-_LAST_ROWS - 1 :], typed))
    unlabelled[-1] |= 2 * (last >= np.nansum(above, axis=0)).sum() >= max(np.isfinite(last).sum(), 1)
    return labelled, unlabelled


def _numbers(grid: Grid, rows: np.ndarray, typed: np.ndarray) -> np.ndarray:
    """Rows x columns, NaN where a cell is no number."""
    columns = (grid.columns[at] for at in np.flatnonzero(typed)[:_NUMBER_COLUMNS])
    return np.column_stack([_parsed(column, rows) for column in columns])


def _parsed(column: pa.StringArray, rows: np.ndarray) -> np.ndarray:
    cells = column.take(rows)
    return numerals.parse(cells, numerals.evidence(cells).mark or ".").values


def _adding_up(numbers: np.ndarray, labelled: np.ndarray, unlabelled: np.ndarray) -> np.ndarray:
    """Which of the suspected rows hold the sums of a block of rows above them or, if labelled, below them."""
    found = np.zeros(len(numbers), bool)
    present = np.isfinite(numbers)
    # For each row and column: the sum of the rows above, how many have a number, and how many one that is not 0.
    parts = np.stack([np.nan_to_num(numbers), present, present & (numbers != 0)], axis=1)
    above = np.concatenate([np.zeros_like(parts[:1]), np.cumsum(parts, axis=0)])
    in_totals = np.zeros_like(parts[0])
    starts = [above[0]]  # `above`, without the totals, at the top and after each total
    labels = np.append(np.flatnonzero(labelled), len(numbers))
    for row in np.flatnonzero(labelled | unlabelled):
        here = above[row] - in_totals
        blocks = [here - start for start in [starts[0], *starts[-_MOST_BLOCKS:]]]
        if labelled[row]:
            blocks.append(above[labels[np.searchsorted(labels, row) + 1]] - above[row + 1])
            blocks.append(above[-1] - above[row + 1])
        if _sums_one_of(numbers[row], np.array(blocks), labelled[row]):
            found[row] = True
            in_totals += parts[row]
            starts.append(here)
    return found


def _sums_one_of(row: np.ndarray, blocks: np.ndarray, labelled: bool) -> bool:
    """Whether a row holds the sums of one of the blocks. The other numbers of a total may be ratios."""
    sums, counts, not_zero = blocks.transpose(1, 0, 2)
    size, numbers = np.abs(row), (np.abs(row) > 0).sum()
    exact = (np.abs(sums - row) <= 1e-9 * size) & (not_zero >= 3) & (row != 0)
    found = (2 * exact.sum(axis=1) >= numbers) & exact.any(axis=1)
    if not labelled:
        # One small sum may be chance.
        return bool((found & ((exact.sum(axis=1) > 1) | (exact & (not_zero >= 5)).any(axis=1))).any())
    # With a label, the block may be short and the sums rounded, or means. Then most of the numbers must fit.
    near = np.abs(sums - row) <= _ROUNDING * size
    near |= (np.abs(sums - row * counts) <= _ROUNDING * size * counts) & (not_zero >= 3)
    return bool((found | (2 * (near & (row != 0)).sum(axis=1) > numbers)).any())
