"""What the third release changes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("player", sa.Column("fails_dmarc", sa.Boolean(), nullable=False, server_default=sa.false()))
    # A backup that is migrated later must give each player the same identity as here.
    op.add_column("player", sa.Column("identity", sa.String(), nullable=False, server_default=""))
    op.execute("UPDATE player SET identity = CAST(id AS VARCHAR)")
    op.add_column("seat", sa.Column("invited_as", sa.JSON(), nullable=False, server_default="[]"))
    op.alter_column("game", "keep_order", new_column_name="is_rematch")
