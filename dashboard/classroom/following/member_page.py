"""What the pages of a presenter and of a student have in common during a class."""

from ...page.page_state import PageState
from ...page.rendered_view import RenderedView
from ...page.requests import Request
from ...page.tab_storage import resume
from ..visitor import Visitor


class MemberPage:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor, self.page = visitor, visitor.page
        self.is_covered = self.has_left = False
        self._first_request: Request | None = None
        """It has the tab's address and files. If it is ignored, it is carried out later."""
        visitor.interceptors.append(self.intercept)
        self.page.hooks.before_requests.append(self._before_requests)

    def intercept(self, request: Request) -> bool:
        """See a request before the page does, and return True if the page must not get it."""
        return self.is_covered and self.ignore(request)

    def ignore(self, request: Request) -> bool:
        """Answer a request without carrying it out. The browser then puts its controls back."""
        if request.get("kind") == "resume" and not self.page.has_state:
            self._first_request = request
        self.visitor.tell(working={}, answered=request.get("id"))
        return True

    def cover(self, view: RenderedView) -> None:
        self.is_covered = True
        self.page.ahead.stop({})  # requests for views ahead pass no interceptor
        self.page.screen.display(view)

    def uncover(self) -> None:
        self.is_covered = False
        self.refresh()

    def refresh(self) -> None:
        """Have the browser ask for its view again, so that it polls if the view takes long."""
        if self.has_own_view:
            self.visitor.tell(refreshes=self.page.screen.parts.get("refreshes", 0) + 1)

    @property
    def has_own_view(self) -> bool:
        """A page enters its class before it makes its first request."""
        return self.page.has_state or self._first_request is not None

    def leave(self) -> None:
        self.has_left = True
        self.visitor.interceptors.remove(self.intercept)

    def prepare(self, page_state: PageState) -> None:
        """Change the page's state before its requests do. This runs on the step's thread."""
        request, self._first_request = self._first_request, None
        if request:
            resume(page_state, request, str(request.get("query", "")))

    def _before_requests(self, page_state: PageState) -> None:
        if self.has_left:  # it runs once more, to undo what the class has done to the page
            self.page.hooks.before_requests.remove(self._before_requests)
        self.prepare(page_state)
