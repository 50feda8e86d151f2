from starlette.responses import PlainTextResponse, Response


def locked_out(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return PlainTextResponse(message, status, headers)
