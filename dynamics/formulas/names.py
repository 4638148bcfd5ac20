"""A name in its three forms: in plain letters, as links and programs have it; in LaTeX; and on a slider."""

import re
import unicodedata

_LETTERS = "αβγδεζηθικλμνξορςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"
_IN_LATEX = "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"  # the others look like Latin letters, and have no command
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _name_of(letter: str) -> str:
    """λ is lam, since lambda is a keyword of Python."""
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lam")
    return name.title() if letter.isupper() else name


_SPELLED = {ord(letter): _name_of(letter) for letter in _LETTERS} | {ord("π"): " pi "}
_GREEK = {_name_of(letter): letter for letter in _IN_LATEX} | {"lambda": "λ", "Lambda": "Λ"}
_ANY_GREEK = "|".join(sorted(_GREEK, key=len, reverse=True))


def in_plain_letters(text: str) -> str:
    return text.translate(_SPELLED)


def in_greek(name: str) -> str:
    """The reverse: theta0 becomes θ0."""
    return re.sub(_ANY_GREEK, lambda found: _GREEK[found[0]], name)


def _parts(name: str) -> tuple[str, str]:
    """The stem and the subscript. The stem is what stands before an underscore, a Greek letter, a word or a letter."""
    if "_" in name.strip("_"):
        stem, _, index = name.partition("_")
        return stem, index.replace("_", "")
    stem = re.findall(rf"^(?:(?:{_ANY_GREEK})(?![A-Za-z]{{2}})|[A-Za-z]{{4,}}|.)", name)[0]
    return stem, name[len(stem) :].replace("_", "")


def _word_in_latex(word: str) -> str:
    return "\\" + re.sub("am$", "ambda", word) if word in _GREEK else word


def typeset(name: str) -> str:
    r"""
    >>> print(*map(typeset, ["lc1", "lam", "nu_2", "Delta", "m_alpha", "mass1"]))
    l_{c1} \lambda \nu_{2} \Delta m_{\alpha} \mathrm{mass}_{1}
    """
    stem, index = _parts(name)
    head = _word_in_latex(stem) if stem in _GREEK or len(stem) == 1 else rf"\mathrm{{{stem}}}"
    return head + (f"_{{{_word_in_latex(index)}}}" if index else "")


def label(name: str) -> str:
    """The stage lowers what follows a letter and an underscore.

    >>> print(*map(label, ["L_1", "lc1", "lam", "mass1"]))
    L₁ l_c1 λ mass₁
    """
    stem, index = (_GREEK.get(part, part) for part in _parts(name))
    return stem + (index.translate(_SUBSCRIPTS) if index.isdigit() or not index else f"_{index}")
