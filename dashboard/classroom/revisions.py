"""How one worker tells all the others that something in a class has changed."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select

from .databases import insert_into
from .schema import revisions

CLASS, SEATS = "class", "seats"
"""The topics for a class's own state, and for the number who have joined it."""
# It runs 40 times a second, so it is built once.
_OF_CLASSES = select(revisions).where(revisions.c.class_id.in_(bindparam("ids", expanding=True)))


def announce(connection: Connection, class_id: str, topic: str) -> None:
    """Count a change. Once the transaction ends, every worker's features hear of the topic."""
    first = insert_into(connection, revisions).values(class_id=class_id, topic=topic, revision=1)
    connection.execute(
        first.on_conflict_do_update(
            index_elements=list(revisions.primary_key), set_={"revision": revisions.c.revision + 1}
        )
    )


def revisions_of(connection: Connection, class_ids: Collection[str]) -> dict[str, dict[str, int]]:
    """Return each topic's count of changes, by class. A deleted class has no topics."""
    found: dict[str, dict[str, int]] = {class_id: {} for class_id in class_ids}
    rows = connection.execute(_OF_CLASSES, {"ids": list(class_ids)})
    for class_id, topic, revision in rows:
        found[class_id][topic] = revision
    return found
