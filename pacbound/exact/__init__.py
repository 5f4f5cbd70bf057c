"""Arithmetic that can be trusted: one protocol, its readings, parsers and safe rounding."""
