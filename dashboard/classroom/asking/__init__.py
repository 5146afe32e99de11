"""Questions that the presenter puts to the room, and the class's anonymous answers."""
