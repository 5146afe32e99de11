"""The setting `y`. It is chosen first, because the sizes of the rows depend on it."""

from ...core.column_settings import ResponseName

SETTINGS = {
    "y": ResponseName(
        "Response",
        "The variable that the model predicts. It can hold measurements, counts or two outcomes.",
        first=lambda table: table.suggested.response or table.first_y(),
    )
}
