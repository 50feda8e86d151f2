"""Reading a task's sources into items."""
