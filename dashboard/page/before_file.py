"""The state of a page before a file arrived, in case the visitor cancels that file too late."""

from ..core.link import Link
from .left_labs import upload_named
from .page_state import PageState


class BeforeFile:
    """A file can be read while the request to cancel it is still on its way."""

    def __init__(self, page_state: PageState, upload: object) -> None:
        self.upload = upload
        """The browser's number for the file."""
        self._page_state, self._files = page_state, page_state.session.files.labels.keys()
        self._link = page_state.query
        self._hidden_lab = "" if page_state.has_lab else page_state.session.query
        """The link of the lab behind the home page, which that page's own link does not hold."""

    def restore(self) -> list[str]:
        """Return to that state, and forget the file unless the visitor already had it open."""
        page_state, session = self._page_state, self._page_state.session
        added = session.files.labels.keys() - self._files
        if not added and page_state.query == self._link:
            return []
        for fingerprint in added:
            session.files.forget(fingerprint)
        if self._hidden_lab:
            session.open_link(Link.of(self._hidden_lab))
        problems = page_state.open_link(self._link)
        for fingerprint in added:
            session.left.forget(upload_named(fingerprint))
        return problems
