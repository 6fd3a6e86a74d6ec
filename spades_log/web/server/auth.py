"""Who is let in. No route is reached without the key, and each browser is then known by a cookie of its own."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import time
from collections import Counter
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spades_log.web.screens import render

WRONG_KEYS_A_MINUTE = 120
POLICY = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

_HEADERS = {
    "content-security-policy": f"{POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'",
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_YEAR = 365 * 24 * 3600
_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([^:\[\]]+))(?::[0-9]{1,5})?")
_COOKIE = re.compile(r"([0-9a-f]{32})\.([0-9a-f]{64})")


class AuthMiddleware:
    """It refuses strangers, and sets `device` in the request's state: a name for the browser, or None for a script."""

    def __init__(self, app: ASGIApp, key: str, port: int) -> None:
        self._app, self._key = app, key.encode()
        # Cookies are shared by all the ports of a host.
        self._cookie_name = f"spades-{port}"
        self._wrong_keys = Counter[str]()
        self._minute = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._answer_for(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _answer_for(self, request: Request) -> Response | None:
        """Give a refusal or a welcome, or None to let the request through."""
        host = request.headers.get("host", "")
        is_a_write = request.method not in ("GET", "HEAD")
        if not _is_an_address(host) or (is_a_write and request.headers.get("origin") not in (None, f"http://{host}")):
            return PlainTextResponse("Not allowed.", 403)
        cookie = _COOKIE.fullmatch(request.cookies.get(self._cookie_name, ""))
        is_known = cookie is not None and hmac.compare_digest(cookie[2], self._signature(cookie[1]))
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        in_address = request.query_params.get("key") if not is_a_write and request.scope["path"] == "/" else None
        if in_address is not None and (is_known or self._is_the_key(in_address)):
            # A browser keeps its name, and so its cards, when it is given a new key.
            return self._welcome(cookie[1] if cookie else secrets.token_hex(16), request.query_params.get("game"))
        if is_known or (scheme.lower() == "bearer" and self._is_the_key(bearer.strip())):
            request.state.device = _device_name(cookie[1]) if cookie and is_known else None
            return None
        if (in_address or bearer) and self._has_guessed_too_often(request):
            return PlainTextResponse("Too many wrong keys. Wait a minute.", 429, {"retry-after": "60"})
        if "text/html" in request.headers.get("accept", ""):
            # The scanner in an iPhone's Control Center keeps its cookies from Safari.
            return message_page("Scan the QR code to get in. On an iPhone, scan it with the Camera app.", 401)
        return PlainTextResponse("Scan the QR code to get in.", 401, {"www-authenticate": "Bearer"})

    def _is_the_key(self, given: str) -> bool:
        return hmac.compare_digest(given.encode("utf-8", "replace"), self._key)

    def _signature(self, secret: str) -> str:
        return hmac.new(self._key, secret.encode(), hashlib.sha256).hexdigest()

    def _welcome(self, secret: str, game_id: str | None) -> Response:
        """Trade the key in the address for a cookie. A strict one would not come back with a link from a camera app."""
        response = RedirectResponse(f"/?{urlencode({'game': game_id})}" if game_id else "/", 303)
        value = f"{secret}.{self._signature(secret)}"
        response.set_cookie(self._cookie_name, value, max_age=_YEAR, httponly=True, samesite="lax")
        return response

    def _has_guessed_too_often(self, request: Request) -> bool:
        minute, guesser = int(time.monotonic() // 60), request.client.host if request.client else ""
        if minute != self._minute:
            self._minute, self._wrong_keys = minute, Counter()
        self._wrong_keys[guesser] += 1
        return self._wrong_keys[guesser] > WRONG_KEYS_A_MINUTE


def message_page(words: str, status: int, has_a_way_back: bool = False) -> Response:
    headers = {"content-security-policy": f"{POLICY}; style-src 'unsafe-inline'"}
    return HTMLResponse(render("message", words=words, has_a_way_back=has_a_way_back), status, headers)


def _is_an_address(host: str) -> bool:
    """Whether a Host is an address or localhost. A name could be a stranger's, pointed at this computer."""
    parts = _HOST.fullmatch(host)
    if parts is None:
        return False
    try:
        ipaddress.ip_address(parts[1] or parts[2])
    except ValueError:
        return (parts[2] or "").lower() == "localhost"
    return True


def _device_name(secret: str) -> str:
    """Give a browser's name in the log, which is of no use to someone who reads it."""
    return hashlib.sha256(secret.encode()).hexdigest()[:12]
