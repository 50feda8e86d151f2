"""CSS selectors in a task's file."""

from typing import Annotated

from pydantic import StringConstraints

Selector = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
