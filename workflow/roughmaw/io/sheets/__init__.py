"""Sample sheets: a study's metadata, the labels of a table, and lists of each sample's reads.

`rows` reads the file, `matching` finds each sample's row, and `sheet` holds the result by column.
`roles` says what each column is for. The workflow imports these, so they use no heavy library.
"""
