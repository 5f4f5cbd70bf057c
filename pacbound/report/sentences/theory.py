"""The sentences that the results of `nfl` and `vcdim` hold."""


def no_free_lunch(domain: int, m: int, applies: bool) -> str:
    if not applies:
        return (
            f"The theorem is silent here: it needs m <= N/2, and {m} examples could cover more than half of the "
            f"{domain} points. The values still hold."
        )
    return (
        f"For every learner that sees {m} examples from a domain of {domain} points, some target that a function "
        "labels perfectly forces an expected error of at least 1/4, and an error of 1/8 or more with probability at "
        "least 1/7."
    )


def described_class(is_unlearnable: bool, has_dimension: bool) -> str:
    """Why the dimension and growth follow, for a class that is known only by its size or its VC dimension."""
    if is_unlearnable:
        return "Sets of every size are shattered."
    if has_dimension:
        return "By Sauer's lemma, no such class has more labellings than the bound below."
    return "Shattering v points takes 2^v rules, and two different rules shatter one point."
