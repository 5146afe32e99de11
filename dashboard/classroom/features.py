"""The list of the classroom's features. Importing a module registers its actions."""

from . import instructing, joining, scripts
from .asking import actions as asking
from .asking.feature import Asking
from .following import actions as following
from .following.feature import Following
from .homework import actions as homework
from .live_class import Feature

WITH_ACTIONS = (asking, following, homework, instructing, joining, scripts)

FEATURES: tuple[type[Feature], ...] = (Following, Asking)
"""Each class has one of each of these in every process that has a page in it."""
