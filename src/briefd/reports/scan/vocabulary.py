"""The names that the scan knows, all in lower case. Any other is held to be able to load what it is given."""


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Browsers take these as words or identifiers, even where they look like an address.
INERT_ATTRIBUTES = names("""
    abbr about accept alt charset cite class content d datatype datetime definitionurl dirname download
    encoding for form headers id itemid itemprop itemref itemscope itemtype label lang list media name
    pattern placeholder points prefix profile property rel requiredextensions requiredfeatures resource rev
    role schemalocation scheme sizes summary target title type typeof value version vocab
""")
INERT_PREFIXES = ("data-", "aria-", "xmlns")

# Each value of these is an address, however little it looks like one.
ADDRESS_ATTRIBUTES = names("""
    action background base classid codebase data dynsrc formaction href lowsrc manifest poster src
""")
ADDRESS_LIST_ATTRIBUTES = names("archive attributionsrc ping")

# An element that is not here is a plain box to a browser, and only its attributes count.
CODE_ELEMENTS = names("applet embed handler object script")
FRAME_ELEMENTS = names("fencedframe frame iframe portal")
IMAGE_ELEMENTS = names("feimage image img input")
LINK_ELEMENTS = names("a area button form roundrect")
ICON_RELATIONS = names("alternate apple-touch-icon icon mask-icon shortcut")

INERT_HEADERS = names("""
    cache-control content-language content-script-type content-security-policy content-style-type
    content-type expires pragma x-ua-compatible
""")

# Their result is whatever stands elsewhere, which may be a string.
CSS_SUBSTITUTIONS = names("attr env if inherit var")
# A string in these is an address.
CSS_ADDRESS_FUNCTIONS = names("image image-set src url")
# A string in these is never an address. Vendors' prefixes are left off.
INERT_CSS_FUNCTIONS = names("""
    abs acos asin atan atan2 calc calc-size clamp cos exp hypot log max min mod pow progress random rem
    round sign sin sqrt tan

    alpha color color-mix color-stop contrast-color device-cmyk from hsl hsla hwb lab lch light-dark oklab
    oklch rgb rgba to

    conic-gradient gradient linear-gradient radial-gradient repeating-conic-gradient
    repeating-linear-gradient repeating-radial-gradient

    matrix matrix3d perspective rotate rotate3d rotatex rotatey rotatez scale scale3d scalex scaley scalez
    skew skewx skewy translate translate3d translatex translatey translatez

    blur brightness contrast drop-shadow grayscale hue-rotate invert opacity saturate sepia

    anchor anchor-size circle ellipse fit-content inset minmax path polygon ray rect repeat shape
    superellipse xywh cubic-bezier linear scroll steps view

    annotation character-variant content counter counters format leader local ornaments string styleset
    stylistic swash symbols target-counter target-counters target-text tech type

    any dir has highlight host host-context is lang not nth-child nth-last-child nth-last-of-type
    nth-of-type part slotted state where and layer media or scroll-state selector style supports
""")
# A string before their block is never an address.
INERT_AT_RULES = names("""
    charset container counter-style font-face font-feature-values font-palette-values keyframes layer media
    namespace page position-try property scope starting-style supports view-transition
""")
