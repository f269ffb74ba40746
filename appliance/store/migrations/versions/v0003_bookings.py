"""History: whether booked guests came, and when a call was answered."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("calls", sa.Column("answered_at", sa.Integer))
    op.create_table(
        "bookings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("weekday", sa.Integer, nullable=False),
        sa.Column("service", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("starts_at", sa.Integer, nullable=False),
        sa.Column("came", sa.Boolean, nullable=False),
        sa.Index("bookings_by_day", "day"),
    )
