"""The symbolic core: theorems, the solver that turns one into a certified number, and closed forms."""
