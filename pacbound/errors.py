"""The one exception that bad input raises."""

from collections.abc import Iterable


class PacboundError(ValueError):
    """Bad input. The message names the cause and the remedy."""


def unknown(kind: str, name: str, known: Iterable[str], remedy: str = "") -> PacboundError:
    """The error for a misspelt name, with the nearest real one."""
    from difflib import get_close_matches

    names = {each.casefold(): each for each in known}
    nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0.5)
    guess = f"did you mean {names[nearest[0]]!r}? " if nearest else ""
    shown = ", ".join(list(names.values())[:12]) + (", ..." if len(names) > 12 else "")
    return PacboundError(f"there is no {kind} {name!r}; {guess}{remedy or f'choose from {shown}'}")
