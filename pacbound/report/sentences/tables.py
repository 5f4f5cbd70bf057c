"""Notes on what a command did with a table's columns."""


def hidden_column(name: str) -> str:
    return f"column {name!r} names rows or groups, so the estimator sees 0 in its place"


def renamed_column(wanted: str, name: str) -> str:
    return f"the table already has a {wanted} column, so the new one is {name}"
