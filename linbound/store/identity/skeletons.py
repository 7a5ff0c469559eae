"""UTS 39 skeletons: texts that look alike have the same one."""

from unicodedata import normalize

from confusable_homoglyphs.utils import load  # type: ignore[import-untyped]

# The library wraps right-to-left characters in this mark.
_LEFT_TO_RIGHT_MARK = "\u200e"
# The only default-ignorable characters that RFC 8265 lets into a name.
_JOINERS = "\u200c\u200d"


def _bare(text: str) -> str:
    return normalize("NFD", text.strip(_LEFT_TO_RIGHT_MARK))


def _prototypes() -> dict[int, str]:
    """Recover Unicode's character-to-prototype table from the library's two-way one.

    A prototype lists its whole class and each other member lists only the prototype. In a class
    of two either will serve, so the longer or later one is taken.
    """
    confusables_data = load("confusables.json")  # The library's own copy would keep 6 MiB.

    def rank(text: str) -> tuple[int, int, str]:
        return len(confusables_data[text]), len(_bare(text)), text

    table = dict.fromkeys(map(ord, _JOINERS), "")
    for text, alike in confusables_data.items():
        character, other = text.strip(_LEFT_TO_RIGHT_MARK), alike[0]["c"]
        if len(character) == 1 and rank(text) < rank(other):
            table[ord(character)] = _bare(other)
    # A prototype of several characters may hold one that lost in a class of two.
    return {point: prototype.translate(table) for point, prototype in table.items()}


_PROTOTYPES = _prototypes()


def skeleton(text: str) -> str:
    """Return a string for comparing, never for showing."""
    return normalize("NFD", normalize("NFD", text).translate(_PROTOTYPES))
