import pytest

from smoothlab.dashboard.page.common_labs import close_common_labs
from smoothlab.dashboard.page.shared_views import shared_views


@pytest.fixture(autouse=True)
def no_views_of_earlier_tests():
    shared_views.clear()
    close_common_labs()
