"""Edit distances by the textbook's table, to check the quick ones against."""

import operator


def edit_table(one, other, matches=operator.eq):
    """`table[i][j]` is the distance between the first i of `one` and the first j of `other`."""
    table = [list(range(len(other) + 1))]
    for i, ours in enumerate(one, start=1):
        above, row = table[-1], [i]
        for j, theirs in enumerate(other):
            row.append(min(above[j] + (not matches(ours, theirs)), above[j + 1] + 1, row[j] + 1))
        table.append(row)
    return table


def levenshtein(one, other):
    return edit_table(one, other)[-1][-1]
