"""The symbols that a table gives beside its genes' ids."""

import re

from roughmaw.io.expression.layout import Layout
from roughmaw.io.expression.vocabulary import MAY_HOLD_SYMBOLS, SYMBOL
from roughmaw.io.sheets.cells import is_missing

_LIKE_A_SYMBOL = re.compile(r"(?=.*[A-Za-z])[\w.@/-]{1,25}( ?/// ?\S+)*")  # or a probe's several
_LEAST_SYMBOLS = 0.8  # of a column's filled cells; a few descriptions are one word, too


def gene_symbols(layout: Layout) -> dict[str, str]:
    """By gene id, for the genes that have a symbol other than their id."""
    if not layout.genes_in_rows:
        return {}
    headings = layout.records
    for heading in (SYMBOL, MAY_HOLD_SYMBOLS):
        for column in (c for c in range(len(headings)) if _may_hold_names(layout, c)):
            if heading.fullmatch(headings[column]) and (symbols := _symbols_in(layout, column)):
                return symbols
    return {}


def _may_hold_names(layout: Layout, column: int) -> bool:
    return column in layout.name_columns or bool(layout.text_records[column])


def _symbols_in(layout: Layout, column: int) -> dict[str, str]:
    cells = zip(layout.genes, layout.fields, layout.grid.column(column), strict=True)
    symbols = {gene: cell for gene, name, cell in cells if cell != name and not is_missing(cell)}
    like_symbols = sum(bool(_LIKE_A_SYMBOL.fullmatch(cell)) for cell in symbols.values())
    is_one_remark = len(set(symbols.values())) == 1 < len(symbols)
    return symbols if like_symbols >= _LEAST_SYMBOLS * len(symbols) and not is_one_remark else {}
