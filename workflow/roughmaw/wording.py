"""Lists and numbers of things as they stand in a sentence."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60  # characters; a wrong file may have a whole paragraph for a name


def joined(words: Iterable[str], most: int = 8, link: str = "and") -> str:
    """
    >>> joined(["a", "b", "c"]), joined(["a", "b", "c", "d"], 2, "or")
    ('a, b and c', 'a, b or 2 more')
    """
    shown = list(words)
    if len(shown) > most + 1:  # "1 more" would be no shorter than the word
        shown[most:] = [f"{len(shown) - most:,} more"]
    return f" {link} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def listing(names: Iterable[object], most: int = 8) -> str:
    """Users' names, in quotes.

    >>> print(listing(["gut 1", 7]))
    'gut 1' and '7'
    """
    return joined((repr(str(name)[:_LONGEST_QUOTE]) for name in names), most)


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "read"), counted(1200, "genus", "genera")
    ('1 read', '1,200 genera')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
