"""`briefd mcp`: the operations as tools for a chat assistant. Parse, call, show."""
