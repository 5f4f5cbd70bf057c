"""The numpy core: learning algorithms, the rules they return and their certificates."""
