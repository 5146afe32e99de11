"""Serves the page's HTML, and keeps a visitor's link while they log in.

Panel would keep the link in one cookie, which is too small for a long link. It would also forget
the link after a wrong password, and show it to an OAuth provider. So Panel never gets the link.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any

from panel.io.server import DocHandler

from ... import assets
from ..core.link import LONGEST_LINK

_COOKIE = "smoothlab_link_"
_COOKIE_CHARACTERS, _COOKIE_SECONDS = 4000, 3600
# A browser would carry the key's fragment through a redirect, even to an OAuth provider's page.
_PUTTING_THE_KEY_AWAY = (
    '<!DOCTYPE html><title>Smoothlab</title><link rel="icon" href="data:,">'
    f"<script>{assets.script('class_arrival')}location.reload();</script>"
)


class PageHandler(DocHandler):
    application: Any

    async def get(self, *args: Any, **kwargs: Any) -> None:
        self.set_header("Cache-Control", "no-store")
        prefix, query = self.application.prefix, self.request.query
        if not self.current_user:
            login = prefix + self.application.auth_provider.login_url
            if self._is_answer_of_oauth_provider():
                return self.redirect(f"{login}?{query}")
            if "instructor" in self.request.query_arguments:
                return self.write(_PUTTING_THE_KEY_AWAY)
            self._keep_link(query)
            return self.redirect(f"{login}?next={prefix}/")
        if not query and (kept := self._kept_link()):
            self._keep_link("")
            return self.redirect(f"{prefix}/?{kept}")
        await super().get(*args, **kwargs)  # type: ignore[misc]

    def _is_answer_of_oauth_provider(self) -> bool:
        fields = self.request.query_arguments
        return "state" in fields and ("code" in fields or "error" in fields)

    def _keep_link(self, query: str) -> None:
        """Store the link in as many cookies as it needs, in place of any earlier one."""
        path = self.application.prefix or "/"
        for name in self._link_cookies():
            self.clear_cookie(name, path=path)
        text = urlsafe_b64encode(zlib.compress(query.encode())).decode() if query else ""
        for number, start in enumerate(range(0, len(text), _COOKIE_CHARACTERS)):
            piece = text[start : start + _COOKIE_CHARACTERS]
            self.set_cookie(
                f"{_COOKIE}{number:03}",
                piece,
                path=path,
                max_age=_COOKIE_SECONDS,
                httponly=True,
                samesite="Lax",
            )

    def _kept_link(self) -> str:
        text = "".join(self.request.cookies[name].value for name in self._link_cookies())
        unpacker = zlib.decompressobj()
        try:
            query = unpacker.decompress(urlsafe_b64decode(text), 3 * LONGEST_LINK).decode()
        except (ValueError, zlib.error):
            return ""
        return query if unpacker.eof and query.isprintable() else ""

    def _link_cookies(self) -> list[str]:
        return sorted(name for name in self.request.cookies if name.startswith(_COOKIE))
