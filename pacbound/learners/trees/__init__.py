"""Decision trees: greedy growth and exact search."""
