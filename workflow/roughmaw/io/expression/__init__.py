"""Users' expression tables: labelled ones to learn from, and new samples to predict.

`formats` turns a file or a folder into a table, and `layout` reads that either way round. Each
decision then has its module: `row_names`, `samples`, `join`, `classes`, `features` and `groups`.
"""

from roughmaw.io.expression.labelled import LabelledTable, read_labelled_table
from roughmaw.io.expression.new_samples import NewSamples, read_new_samples

__all__ = ["LabelledTable", "NewSamples", "read_labelled_table", "read_new_samples"]
