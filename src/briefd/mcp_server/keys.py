"""The keys of tasks and sources, as an assistant is told of them.

These schemas only describe. `control` judges the values, so that a closed key is refused in its words.
"""

from typing import Annotated, Any

from pydantic import WithJsonSchema

Schema = dict[str, Any]


def _of(kind: str, description: str) -> Schema:
    return {"type": kind, "description": description}


def _words(description: str) -> Schema:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _or_switch(description: str) -> Schema:
    return {"anyOf": [{"type": "string"}, {"type": "boolean"}], "description": description}


_FILTERS = {
    "max_age": _of("string", 'Leave out older entries, as "3d".'),
    "include": _words("Keep only items with one of these terms."),
    "exclude": _words("Leave out items with one of these terms."),
    "full_text": _of("boolean", "Fetch each entry's article."),
    "only_new": _of("boolean", "Leave out what was published before. Default true."),
}
TASK_KEYS = {
    "description": _of("string", "The title of its reports."),
    "enabled": _of("boolean", "If false, it never comes due."),
    "schedule": _of(
        "string",
        'As "weekdays 07:00", "Mondays 08:00", "every 6h", "2027-01-05 09:00" or a cron line. '
        "Without one it runs only by hand.",
    ),
    "timezone": _of("string", 'As "Europe/Berlin". Default: the home\'s.'),
    "catch_up": _or_switch('How late a slot may still start, as "2h", or false.'),
    "deliver_by": _of("string", 'A time of day by which the report or an alert is sent, as "07:30".'),
    "model": _of("string", "A key from `choices`. Default: the home's."),
    "fallback_models": _words("Tried in turn when the model fails."),
    "on_model_failure": {"type": "string", "enum": ["fail", "headlines"]},
    "choosing_model": _of("string", "With top: the model that chooses the stories."),
    "instruction": _of("string", "What the model is to write from the sources."),
    "each": _of("string", "Asked once of each source item. Alone, it makes a digest."),
    "top": _of("integer", "Make an edited brief of at most this many stories."),
    "interests": _of("string", 'With top: what to rank by, as "Chip design. No crypto."'),
    "sections": _words("With top: the headings to file stories under."),
    "wishes": _words("All standing wishes. `tell` adds one."),
    "remember_for": _of("string", 'With top: how long a story is not told again. Default "14d".'),
    "language": _of("string", 'Of the report, as "zh".'),
    **_FILTERS,
    "output": _of("string", 'The report\'s file name. Default "{date}.html".'),
    "check_facts": _or_switch('Look figures and quotations up in the sources: true, false or "strict".'),
    "must_contain": _words("Texts that the report must hold."),
    "min_chars": _of("integer", "The report's least length."),
    "max_steps": _of("integer", "The most model replies. Default 40."),
    "timeout": _of("string", 'For one attempt. Default "20m".'),
    "max_cost": _of("number", "US dollars for one run. Default 1."),
    "retries": _of("integer", "Further attempts by the daemon. Default 2."),
    "retry_delay": _of("string", 'Default "5m".'),
    "subject": _of("string", "Of its messages, with {date}, {time}, {task} and {lead}."),
    "quiet_notice": _of("integer", "Send a notice after this many runs with nothing new. Default 7."),
    "notify": _words("The channels that get the report, by their labels in `choices`."),
    "alert": _words("The channels that hear of failures, by their labels in `choices`."),
}
PLACE_KEYS = {
    "url": _of("string", "A public feed, page or document. For a site, its feed is looked up."),
    "opml": _of("string", "The public address of a list of feeds."),
    "search": _of("string", "Words for a web search, if the home has a search service."),
    "task": _of("string", "Another task, whose reports are read."),
}
SOURCE_KEYS = {
    "name": _of("string", "What reports call it."),
    "max_items": _of("integer", "Keep the newest."),
    **_FILTERS,
    "encoding": _of("string", 'As "gbk", if it is read wrongly.'),
    "required": _of("boolean", "The run fails if it is down."),
    "optional": _of("boolean", "If it is down, that is only a footnote."),
    "watch": _of("boolean", "Tell what has changed on the page."),
    "select": _of("string", "A CSS selector for the part of the page to read."),
    "ignore": _words("Leave out lines with one of these texts."),
    "items": _of("string", "A CSS selector for the entries of a page that has no feed."),
    "since": _of("string", 'With task: the period of its reports, as "7d".'),
    "sum": _words("A table's columns to add up."),
    "group_by": _words("With sum: the columns to group by."),
    "sheet": _of("string", "With sum: the workbook's sheet."),
    "decimal_mark": {"type": "string", "enum": [".", ","]},
}


def _table(properties: Schema) -> WithJsonSchema:
    return WithJsonSchema({"type": "object", "properties": properties, "additionalProperties": False})


TaskKeys = Annotated[dict[str, Any], _table(TASK_KEYS)]
NewSource = Annotated[dict[str, Any], _table(PLACE_KEYS | SOURCE_KEYS)]
SourceKeys = Annotated[dict[str, Any], _table(SOURCE_KEYS)]
