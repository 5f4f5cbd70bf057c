"""The command line: a file for each command, over flags that they share."""
