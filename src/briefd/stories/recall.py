"""Finding what was already told of a story."""

from collections import defaultdict
from collections.abc import Sequence

from briefd.core.stories import Told
from briefd.stories.grouping import SAME_EVENT
from briefd.stories.novelty import Known, with_news
from briefd.stories.openings import Opening
from briefd.stories.profiles import Profile, are_lookalikes, link_key, profile_of
from briefd.stories.vectors import Index, Vector, dot, rests_on_one_term

_CANDIDATES = 14
# Some feeds give every entry the same link, so a link needs a little likeness too.
_BESIDE_A_LINK = 0.05


def told_profile(told: Told) -> Profile:
    """That of its most central item. The headline and summary may be in another language."""
    title, _, text = (told.texts[0] if told.texts else f"{told.headline}\n{told.summary}").partition("\n")
    return profile_of(Opening("", title, text) if text else Opening("", title, title))


class Memory:
    def __init__(
        self, tellings: Sequence[Told], profiles: Sequence[Profile], vectors: Sequence[Vector]
    ) -> None:
        self._tellings = tellings
        self._profiles = profiles
        self._vectors = vectors
        self._index = Index(vectors)
        self._known: dict[int, Known] = {}
        self._with_link: dict[str, list[int]] = defaultdict(list)
        for position, told in enumerate(tellings):
            for link in told.links:
                self._with_link[link_key(link)].append(position)

    def recall(
        self, profiles: Sequence[Profile], centre: Vector, links: Sequence[str]
    ) -> tuple[Told | None, list[bool]]:
        """The latest telling of a story's event, and which of its items add to all its tellings."""
        positions = self._about_the_same(profiles[0], centre, links)
        if not positions:
            return None, [True] * len(profiles)
        known = [self._known_from(position) for position in positions]
        return self._tellings[max(positions)], with_news(profiles, known)

    def _about_the_same(self, central: Profile, centre: Vector, links: Sequence[str]) -> list[int]:
        candidates = self._index.candidates(centre, _CANDIDATES, near=len(self._tellings))
        similar = [
            position
            for position in candidates
            if dot(centre, self._vectors[position]) >= SAME_EVENT
            and not rests_on_one_term(centre, self._vectors[position])
            and not are_lookalikes([central], [self._profiles[position]])
        ]
        linked = {position for link in links for position in self._with_link.get(link_key(link), [])}
        linked = {position for position in linked if dot(centre, self._vectors[position]) >= _BESIDE_A_LINK}
        return sorted({*similar, *sorted(linked)[-_CANDIDATES:]})

    def _known_from(self, position: int) -> Known:
        if position not in self._known:
            told = self._tellings[position]
            self._known[position] = Known([told.headline, told.summary, *told.texts], told.sources)
        return self._known[position]
