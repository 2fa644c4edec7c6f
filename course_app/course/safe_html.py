"""The HTML that a course may hold. Nothing in it can run script, add styles or load from another site."""

import nh3
from markupsafe import Markup

_PLAIN = (
    "b blockquote br caption cite code dd del dl dt em figcaption figure hr i ins kbd li mark pre q rp rt ruby s samp "
    "small span strike strong sub summary sup tbody tfoot thead tt u ul var wbr"
)
_CELL = {"align", "colspan", "rowspan", "width"}

# Each tag that an author may write, with its attributes.
AUTHORS_TAGS: dict[str, set[str]] = {name: set() for name in _PLAIN.split()} | {
    "a": {"href", "title", "id", "name"},
    "abbr": {"title"},
    "details": {"open"},
    "div": {"align"},
    "img": {"src", "alt", "title", "width", "height", "align"},
    "ol": {"start"},
    "p": {"align"},
    "table": {"align"},
    "td": _CELL,
    "th": _CELL,
    "tr": {"align"},
}

_MATHML_TAGS = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt "
    "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent accentunder columnalign depth display displaystyle fence form height largeop linethickness lspace "
    "mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits notation rspace scriptlevel separator "
    "stretchy symmetric voffset width"
)
# What the renderer itself adds.
_OWN_TAGS = {"h2", "h3", "h4", "h5", "h6", "picture", "source"}
_OWN_ATTRIBUTES = {"class", "id", "role", "tabindex", "aria-hidden", "aria-label", "data-term", "lang", "value"}

_CLEANER = nh3.Cleaner(
    tags={*AUTHORS_TAGS, *_MATHML_TAGS.split(), *_OWN_TAGS},
    attributes={
        **AUTHORS_TAGS,
        **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML_TAGS.split()},
        "source": {"media", "srcset"},
        "*": _OWN_ATTRIBUTES,
    },
    url_schemes={"http", "https", "mailto", "data"},  # The last is for diagrams: an author's links cannot use it.
    link_rel=None,
)


def clean(html: str) -> Markup:
    """Parses it as a browser would, so that it also cannot close or leave open any element of the page."""
    return Markup(_CLEANER.clean(html))
