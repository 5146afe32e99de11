"""The cases that the page's held axes and a notebook's must both meet."""

HELD_TOPS = [
    # The top that the marks need, whether the axis starts afresh, and the top that is shown.
    (1, True, 1),
    (0.6, False, 1),
    (1.01, False, 1),
    (2, False, 2.5),
    (2.2, False, 2.5),
    (1.2, False, 2.5),
    (1, False, 1),
    (0.3, False, 0.3),
    (0.9, False, 1),
    (0.25, True, 0.25),
]
