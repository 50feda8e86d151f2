"""The tools of one session, under the names that a model knows them by."""

import re

from briefd.core.errors import ConfigError
from briefd.core.text import safe_name
from briefd.models.messages import McpToolSchema, ToolSchema
from briefd.tools.schema import SchemaTooLarge
from briefd.tools.tool import Tool


class Toolbox:
    def __init__(self, tools: list[Tool]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._by_wire_name: dict[str, Tool] = {}
        for place, tool in enumerate(self.tools.values()):
            name = wire_name(tool.name)
            self._by_wire_name[f"{name[:59]}_{place}" if name in self._by_wire_name else name] = tool
        self.schemas = [_schema(name, tool) for name, tool in self._by_wire_name.items()]

    def find(self, called: str) -> Tool | None:
        return self._by_wire_name.get(called) or self.tools.get(called)


def _schema(name: str, tool: Tool) -> ToolSchema:
    server, dot, own_name = tool.name.partition(".")
    if not dot:
        return ToolSchema(name, tool.description, tool.parameters)
    try:
        return McpToolSchema(name, tool.description, tool.offered_parameters, server, own_name)
    except SchemaTooLarge:
        raise ConfigError(
            f'The tool "{safe_name(own_name)}" of the MCP server "{server}" has a schema that is too large to '
            "send once its references are written out. List the task's tools one by one, without this one."
        ) from None


def wire_name(name: str) -> str:
    """Providers allow only letters, digits, dashes and underscores in a tool's name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name.replace(".", "__"))[:64] or "_"
