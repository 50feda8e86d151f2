"""briefd's speed and memory, beside a bare `openai` loop and pydantic-ai. Linux only, as it reads /proc."""
