"""The work as a pydantic-ai agent."""

from collections.abc import AsyncIterable
from pathlib import Path

from pydantic_ai import Agent, RunContext
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from benchmarks.speed.work import INSTRUCTION, Loop, Work


def loop_for(work: Work) -> Loop:
    agent = Agent(OpenAIChatModel(work.model, provider=OpenAIProvider(base_url=work.url, api_key="unused")))

    # Async, or each call would pay for a trip to a thread that the other loops do not make.
    @agent.tool_plain(description=Work.file_write.__doc__)
    async def file_write(path: str, content: str, append: bool) -> str:
        return work.file_write(path, content, append)

    async def converse() -> Path:
        report = work.blank_report()
        await agent.run(INSTRUCTION, event_stream_handler=_drain if work.stream else None)
        return report

    return converse


async def _drain(_: RunContext[None], events: AsyncIterable[object]) -> None:
    """An agent streams only if something listens."""
    async for _event in events:
        pass
