"""Running tasks on days of a test's choice."""

from freezegun import freeze_time


def at(moment):
    """The clock runs on from there, in UTC."""
    return freeze_time(moment, tick=True, real_asyncio=True, ignore=["_pytest"])
