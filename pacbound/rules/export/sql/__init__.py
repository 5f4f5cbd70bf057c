"""A rule as one SQL expression, which gives the answer of `predict`, or NULL, and never another answer for a row alone.

The expression first reads each column as `predict` reads a cell, whatever the column's type: `numbers`, `dates` and
`categories` write those steps, in the few string functions that all `dialects` share. A cell that the steps cannot read
with certainty makes the answer NULL. `rule` writes the rule itself, over the values that were read.
"""
