"""Readings of events that the review commands share."""

import json
from typing import Any

from briefd.models.budget import Budget


def budget_of(request: dict[str, Any]) -> Budget:
    return Budget(request["context_window"], request["max_tokens"], request["input_estimate"])


def coverage_line(source: dict[str, Any]) -> str:
    if source["error"]:
        return f"{source['source']} could not be read: {source['error']}"
    left_out = "".join(f", {number} left out ({reason})" for reason, number in source["left_out"].items())
    figures = f"{source['source']}: {source['found']} found, {source['kept']} kept{left_out}."
    return " ".join([figures, *source["gaps"]])


def problem_in(result: str) -> str:
    """What a failed call told the model, without the advice."""
    try:
        return str(json.loads(result)["error"])
    except ValueError:
        return result  # there is none yet, or masking a secret has broken an escape
