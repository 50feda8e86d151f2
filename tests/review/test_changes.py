import pytest

from briefd.audit.events import Fingerprint
from briefd.review.changes import model_changes


@pytest.mark.parametrize(
    ("added", "changed"),
    [({"headers": {}}, []), ({"of_a_later_release": 1}, []), ({"headers": {"X-Team": "blue"}}, ["headers"])],
)
def test_a_field_that_an_older_run_lacks_is_a_change_only_once_it_is_set(added, changed):
    old, new = (Fingerprint("1", ["m"], {"m": {"id": "m"} | fields}, {}, {}) for fields in ({}, added))
    assert [change.field for change in model_changes(old, new)] == changed
