"""What the loop says to a model when a reply, a call or a report has gone wrong."""

from briefd.core.outcomes import Cause
from briefd.core.secrets import mask

GO_ON = (
    "Your answer was cut at the output limit. It is kept up to its last whole paragraph, shown above. "
    "Go on with the next paragraph, and repeat nothing."
)
START_OVER = "The answer that you began before these calls is dropped. When you are ready, give it whole."
SAY_SOMETHING = "Your reply was empty. Go on with the task."
NOT_AN_ANSWER = "That was a remark on your work. Go on with the task, and end with your final answer."
THINK_LESS = "You reached the output limit before you had written anything. Think less, and go on."

_WHY_REFUSED = {
    Cause.OUTPUT_TRUNCATED: "The reply was cut at the output limit",
    Cause.COST_LIMIT: "The reply was cut at an output limit lowered to keep the cost limit",
    Cause.CONTEXT_OVERFLOW: "The reply was cut because the context window was full",
    Cause.CONTENT_FILTERED: "The provider's content filter stopped the reply",
    Cause.STREAM_INTERRUPTED: "The reply broke off",
    Cause.MALFORMED_ARGUMENTS: "The arguments were not one valid JSON object",
}


def go_on_with_calls(chunk: int) -> str:
    return (
        "Your reply was cut short and is incomplete. Keep reasoning and remarks brief, and go on with the tools. "
        f"Write in chunks of at most {chunk} characters, with append=true."
    )


def ask_again(cause: Cause, max_tokens: int) -> str:
    advice = (
        "Write shorter paragraphs, with a blank line after each." if cause is Cause.OUTPUT_TRUNCATED else ""
    )
    return (
        f"{_WHY_REFUSED[cause]} (max_tokens={max_tokens}), so it is not kept. Give it again. {advice}".strip()
    )


def why_refused(cause: Cause, max_tokens: int) -> str:
    return f"{_WHY_REFUSED[cause]} (max_tokens={max_tokens}), so this call was not run."


def write_in_chunks(path: str, text: str, chunk: int) -> str:
    state = (
        f"{path} has {len(text)} characters and ends with: {mask(text)[-200:]}"
        if text
        else f"{path} is still empty."
    )
    return (
        f"Send it again in chunks of at most {chunk} characters, one call a reply, with append=true. {state}"
    )


def mend(problems: list[str], is_file: bool, noun: str) -> str:
    how = (
        "Mend the file with the tools, then reply briefly."
        if is_file
        else "Give the whole text again, mended, and nothing else: no apology, and no word on what you changed."
    )
    return "\n".join([f"The {noun} cannot be published yet:", *(f"- {problem}" for problem in problems), how])
