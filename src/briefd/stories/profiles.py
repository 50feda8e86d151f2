"""What an item is compared by, and telling apart items that only share a template."""

from dataclasses import dataclass

from briefd.core.links import canonical, without_tracking
from briefd.stories.openings import Opening
from briefd.stories.terms import WORD, is_unspaced, term_of, terms_of

# Titles that share this much of their terms may be one template, filled in twice.
_TEMPLATE_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Profile:
    opening: Opening
    title_terms: tuple[str, ...]
    # Of the title and the lead.
    terms: tuple[str, ...]
    # The title's terms that say whom it is about, and its figures.
    subjects: tuple[str, ...]
    figures: tuple[str, ...]


def profile_of(opening: Opening) -> Profile:
    lead = opening.lead
    title_terms = terms_of(opening.title)
    title_is_in_lead = lead.startswith(opening.title.rstrip(".…"))
    terms = terms_of(lead) if title_is_in_lead else title_terms + terms_of(lead)
    figures = [term for term in title_terms if term[0].isdigit()]
    return Profile(opening, tuple(title_terms), tuple(terms), _subjects(opening.title, lead), tuple(figures))


def are_lookalikes(one: Profile, other: Profile) -> bool:
    """Whether the titles follow one template, and each has a subject that the other item never mentions.

    Outlets disagree on the figures of one event, so a figure tells items apart only within a source.
    """
    is_one_source = one.opening.source == other.opening.source
    if is_one_source and _each_has_its_own(one.figures, other.figures):
        return _share_a_template(one, other)
    if all(term in other.terms for term in one.subjects) or all(term in one.terms for term in other.subjects):
        return False
    return _share_a_template(one, other)


def link_key(link: str) -> str:
    """The fragment stays, since the entries of a changelog differ in nothing else."""
    page, _, fragment = without_tracking(link).partition("#")
    return f"{canonical(page)}#{fragment}"


def _each_has_its_own(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return bool(set(one) - set(other) and set(other) - set(one))


def _share_a_template(one: Profile, other: Profile) -> bool:
    terms, other_terms = set(one.title_terms), set(other.title_terms)
    return len(terms & other_terms) >= _TEMPLATE_SHARE * max(len(terms), len(other_terms))


def _subjects(title: str, lead: str) -> tuple[str, ...]:
    """Any word may have a capital in a title, so the lead must confirm it. Chinese puts the subject first."""
    words = WORD.findall(title)
    if words and is_unspaced(words[0]):
        names = [words[0][:2]]
    else:
        names = [word for word in words if word[0].isupper()]
    confirmed = [name for name in names if name in lead] if lead else names[:1]
    return tuple(filter(None, map(term_of, confirmed)))
