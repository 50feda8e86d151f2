"""The tools of one session, under the names that a model knows them by."""

import re

from briefd.models.messages import ToolSchema
from briefd.tools.tool import Tool


class Toolbox:
    def __init__(self, tools: list[Tool]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._by_wire_name: dict[str, Tool] = {}
        for place, tool in enumerate(self.tools.values()):
            name = wire_name(tool.name)
            self._by_wire_name[f"{name[:59]}_{place}" if name in self._by_wire_name else name] = tool
        self.schemas = [
            ToolSchema(name, tool.description, tool.parameters) for name, tool in self._by_wire_name.items()
        ]

    def find(self, called: str) -> Tool | None:
        return self._by_wire_name.get(called) or self.tools.get(called)


def wire_name(name: str) -> str:
    """Providers allow only letters, digits, dashes and underscores in a tool's name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name.replace(".", "__"))[:64] or "_"
