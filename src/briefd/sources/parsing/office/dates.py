"""Dates and times of workbooks, in ISO order whatever order their format has."""

from datetime import date, datetime, time, timedelta

_DAY = 86_400


def show_serial(days: float, fields: list[str], from_1904: bool) -> str | None:
    """Show as much as a format with these fields does, such as "yyyy" and "[h]". None if it is no date."""
    letters = {field.strip("[")[0] for field in fields}
    decimals = min(3, sum(len(field) - 1 for field in fields if field.startswith(".")))
    has_time = bool(letters & {"h", "s"})
    seconds = round(abs(days) * _DAY, decimals)
    if any(field.startswith("[") for field in fields):
        return ("-" if days < 0 else "") + _clock(seconds, letters != {"h", "m"}, decimals)
    if days < 0:
        return None
    whole_days, seconds = divmod(seconds, _DAY)
    clock = _clock(seconds, "s" in letters, decimals)
    if has_time and not letters & {"y", "d"}:
        return clock
    day = _day(int(whole_days), from_1904)
    if day is None:
        return None
    if has_time:
        return f"{day} {clock}"
    if "y" in letters and "d" not in letters:
        return f"{day:%Y-%m}" if "m" in letters else f"{day:%Y}"
    return str(day)


def iso_moment(moment: datetime) -> str:
    if moment.time() == time():
        return str(moment.date())
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def _day(serial: int, from_1904: bool) -> date | None:
    # Excel counts a 29 February 1900, which never was.
    start = date(1904, 1, 1) if from_1904 else date(1899, 12, 31 if serial < 60 else 30)
    is_date = (from_1904 or serial > 0) and serial <= (date.max - start).days
    return start + timedelta(serial) if is_date else None


def _clock(seconds: float, with_seconds: bool, decimals: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(int(minutes), 60)
    width = 3 + decimals if decimals else 2
    return f"{hours:02}:{minutes:02}" + (f":{seconds:0{width}.{decimals}f}" if with_seconds else "")
