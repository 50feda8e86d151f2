"""What an item is compared by, and telling apart items that only share a template."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from briefd.core.links import canonical, without_tracking
from briefd.stories.openings import Opening
from briefd.stories.terms import WORD, is_unspaced, term_of, terms_of, up_to_unspaced

# Titles that share this much of their terms may be one template, filled in twice.
_TEMPLATE_SHARE = 0.5
# Chinese gives two terms a character, so less of it is read: that bounds time and memory.
_CHINESE_CHARACTERS = 70


@dataclass(frozen=True, slots=True)
class Profile:
    opening: Opening
    title_terms: tuple[str, ...]
    # Of the title and the lead.
    terms: tuple[str, ...]
    # The title's term that says whom it is about, if it has one, and its figures.
    subject: tuple[str, ...]
    figures: tuple[str, ...]


def profile_of(opening: Opening) -> Profile:
    lead = opening.lead
    title_terms = terms_of(opening.title)
    title_is_in_lead = lead.startswith(opening.title.rstrip(".…"))
    lead_terms = terms_of(up_to_unspaced(lead, _CHINESE_CHARACTERS))
    terms = lead_terms if title_is_in_lead else title_terms + lead_terms
    figures = [term for term in title_terms if term[0].isdigit()]
    return Profile(opening, tuple(title_terms), tuple(terms), _subject(opening.title, lead), tuple(figures))


def are_lookalikes(ones: Sequence[Profile], others: Sequence[Profile]) -> bool:
    """Whether two titles follow one template, each filled in with what the other side never mentions.

    Outlets disagree on the figures of one event, so a figure tells items apart only within a source.
    """
    for one, other in product(ones, others):
        subjects_differ = _lacks(others, one.subject) and _lacks(ones, other.subject)
        figures_differ = _lacks(others, one.figures) and _lacks(ones, other.figures)
        if subjects_differ and figures_differ:
            return True
        if not _share_a_template(one, other):
            continue
        if subjects_differ or (
            figures_differ and _lacks(others, _names(one)) and _lacks(ones, _names(other))
        ):
            return True
        is_one_source = one.opening.source == other.opening.source
        if is_one_source and figures_differ:
            return True
    return False


def link_key(link: str) -> str:
    """The fragment stays, since the entries of a changelog differ in nothing else."""
    page, _, fragment = without_tracking(link).partition("#")
    return f"{canonical(page)}#{fragment}"


def _lacks(profiles: Sequence[Profile], terms: tuple[str, ...]) -> bool:
    return any(all(term not in profile.terms for profile in profiles) for term in terms)


def _names(profile: Profile) -> tuple[str, ...]:
    return tuple(
        filter(None, (term_of(word) for word in WORD.findall(profile.opening.title) if word[0].isupper()))
    )


def _share_a_template(one: Profile, other: Profile) -> bool:
    shared = set(one.title_terms).intersection(other.title_terms)
    return len(shared) >= _TEMPLATE_SHARE * max(len(one.title_terms), len(other.title_terms))


def _subject(title: str, lead: str) -> tuple[str, ...]:
    """The word that opens the title, if the lead has it as a name too. In Chinese, its first two characters."""
    first = next((word for word in WORD.findall(title) if term_of(word)), "")
    if not first or term_of(first)[0].isdigit():
        return ()
    name = first[:2] if is_unspaced(first) else first
    is_a_name = not name.islower() and (name in lead or not lead) and not _is_common(name, lead)
    return (term_of(name),) if is_a_name else ()


def _is_common(word: str, lead: str) -> bool:
    return not is_unspaced(word) and f" {word.lower()} " in lead
