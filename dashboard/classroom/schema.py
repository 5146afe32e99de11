"""Every table of the store. docs/storage.md says what each column holds, and a test checks that.

A table with a class's records refers to `classes` through `class_column`, or to another such
table with ON DELETE CASCADE, so that deleting the class deletes them. Once a version has been
released, a change here needs a step in migrations.py.
"""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)
from sqlalchemy.schema import SchemaItem

metadata = MetaData()


def class_column(*, primary_key: bool = False) -> Column[str]:
    """Make the column that ties a record to its class."""
    owner = ForeignKey("classes.id", ondelete="CASCADE")
    return Column("class_id", Text, owner, primary_key=primary_key, nullable=False)


schema_version = Table("smoothlab_schema", metadata, Column("version", Integer, nullable=False))

instructor_keys = Table(
    "instructor_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("created", Double, nullable=False),
    Column("is_replacement", Boolean, nullable=False),
)

classes = Table(
    "classes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("code", Text, nullable=False, unique=True),
    Column("link_token", Text, nullable=False, unique=True),
    Column("is_open", Boolean, nullable=False),
    Column("seats", Integer, nullable=False),
    Column("created", Double, nullable=False),
)

seats = Table(
    "seats",
    metadata,
    class_column(primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("token_hash", Text, nullable=False),
    UniqueConstraint("token_hash", "class_id"),
)

revisions = Table(
    "revisions",
    metadata,
    class_column(primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
)

allowances = Table(
    "allowances",
    metadata,
    Column("name", Text, primary_key=True),
    Column("full_at", Double, nullable=False),
)

assignments = Table(
    "assignments",
    metadata,
    Column("id", Text, primary_key=True),
    class_column(),
    Column("lesson", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("plan", Text, nullable=False),
    Column("reveals_early", Boolean, nullable=False),
    Column("is_open", Boolean, nullable=False),
    Column("students", Integer, nullable=False),
    Column("created", Double, nullable=False),
)

homework_students = Table(
    "homework_students",
    metadata,
    Column(
        "assignment_id", Text, ForeignKey("assignments.id", ondelete="CASCADE"), primary_key=True
    ),
    Column("student", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("code_hash", Text, nullable=False, unique=True),
    Column("seed", Integer, nullable=False),
    Column("started", Double, nullable=False),
)


def _step_of_a_student() -> list[SchemaItem]:
    """Make the key of a record that belongs to one step of one student's homework."""
    return [
        Column("assignment_id", Text, primary_key=True),
        Column("student", Integer, primary_key=True),
        Column("step", Integer, primary_key=True),
        ForeignKeyConstraint(
            ["assignment_id", "student"], list(homework_students.primary_key), ondelete="CASCADE"
        ),
    ]


homework_seeds = Table("homework_seeds", metadata, *_step_of_a_student(), Column("seed", Integer))

homework_answers = Table(
    "homework_answers",
    metadata,
    *_step_of_a_student(),
    Column("mark", Text, nullable=False),
    Column("given", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("right_answer", Text, nullable=False),
    Column("answered", Double, nullable=False),
)

presentations = Table(
    "presentations",
    metadata,
    class_column(primary_key=True),
    Column("link", Text, nullable=False),
    Column("encrypted_link", LargeBinary),
    Column("withheld", Text, nullable=False),
    Column("process", Text, nullable=False),
    Column("is_paused", Boolean, nullable=False),
    Column("recalls", Integer, nullable=False),
)

shared_tables = Table(
    "shared_tables",
    metadata,
    class_column(primary_key=True),
    Column("share_id", Text, nullable=False),
    Column("key_id", Text, nullable=False, unique=True),
    Column("encrypted_table", LargeBinary, nullable=False),
)

table_keys = Table(
    "table_keys",
    metadata,
    Column(
        "key_id", Text, ForeignKey("shared_tables.key_id", ondelete="CASCADE"), primary_key=True
    ),
    Column("public_key", Text, primary_key=True),
    Column("encrypted_key", LargeBinary),
)

attendance = Table(
    "attendance",
    metadata,
    class_column(primary_key=True),
    Column("process", Text, primary_key=True),
    Column("present", Text, nullable=False),
    Column("following", Text, nullable=False),
    Column("expires", Double, nullable=False),
)

ONLY_WHILE_OPEN = (presentations, shared_tables, attendance)
"""A class's records in these tables are deleted when it ends."""

questions = Table(
    "questions",
    metadata,
    Column("id", Text, primary_key=True),
    class_column(),
    Column("number", Integer, nullable=False),
    Column("content", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("round", Integer, nullable=False),
    Column("asked", Double, nullable=False),
    UniqueConstraint("class_id", "number"),
)

live_answers = Table(
    "live_answers",
    metadata,
    Column("question_id", Text, ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True),
    Column("round", Integer, primary_key=True, autoincrement=False),
    Column("voter", Text, primary_key=True),
    Column("answer", Text, nullable=False),
    Column("serial", Integer, nullable=False),
    Column("is_hidden", Boolean, nullable=False, default=False),
    sqlite_with_rowid=False,  # a row's number would record the order of the answers
)
