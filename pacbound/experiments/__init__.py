"""Experiments that stand beside the theory: no free lunch, sampling and the PAC game."""
