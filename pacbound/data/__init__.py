"""From a file, as its owner saved it, to typed columns."""
