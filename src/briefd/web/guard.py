"""The checks that every request passes, and the headers that every response carries."""

from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from briefd.web.access import HOSTS_VARIABLE, Access
from briefd.web.rendering import problem

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Under `no-referrer` a browser posts our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    # By this a page tells the daemon's answers from those of a proxy in front of it.
    "X-Briefd": "1",
}
# The style sheet dresses the page that asks for the token.
_PUBLIC = ("/healthz", "/static/dashboard.css")
_COOKIE_SECONDS = 365 * 86400
_WRONG_HOST = (
    f"The dashboard does not answer to this host name. Use its address, or add the name to {HOSTS_VARIABLE}."
)
_WRONG_ORIGIN = "This request did not come from the dashboard's own pages. A script sends a Bearer token."
_NO_TOKEN = "The dashboard needs its token. Open the link that `briefd status` prints."


class RequestGuard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """The response for a request that must not reach the routes."""
        access, reads = self._access, request.method in ("GET", "HEAD")
        if not access.answers_to(request.headers.get("host", "")):
            return problem(400, _WRONG_HOST)
        if request.scope["path"] in _PUBLIC:
            return None
        if reads and access.accepts(request.query_params.get("token")):
            return self._sign_in(request)
        by_bearer = access.accepts(_bearer(request))
        if not (by_bearer or access.accepts(request.cookies.get(access.cookie))):
            return _ask_for_token()
        if "origin" in request.headers:
            trusted = request.headers["origin"].partition("://")[2].lower() == request.headers["host"].lower()
        else:
            trusted = reads or by_bearer
        return None if trusted else problem(403, _WRONG_ORIGIN)

    def _sign_in(self, request: Request) -> Response:
        """Swap the link's token for a cookie, and take it out of the address bar."""
        # A path that began with two slashes would name another site.
        path = "/" + quote(request.scope["path"].lstrip("/"))
        query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        # A strict cookie would be withheld from this very redirect when the link is opened from webmail.
        response.set_cookie(
            self._access.cookie,
            self._access.token,
            max_age=_COOKIE_SECONDS,
            httponly=True,
            samesite="lax",
            secure=request.scope["scheme"] == "https",
        )
        return response


def _ask_for_token() -> Response:
    response = problem(401, _NO_TOKEN)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _bearer(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
