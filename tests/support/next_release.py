"""A copy of briefd with one more migration, as the next release will be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import briefd
from briefd.store.tables import REVISION
from tests.support.home import Outcome

NEXT_FORMAT = f"{int(REVISION) + 1:04}"
_MIGRATION = f"""
import os

import sqlalchemy as sa
from alembic import op

revision = "{NEXT_FORMAT}"
down_revision = "{REVISION}"


def upgrade():
    op.create_table("trial", sa.Column("id", sa.Integer()))
    op.execute("UPDATE runs SET model = 'migrated'")
    if os.environ["TRIAL_MIGRATION"] == "fails":
        op.execute("SELECT * FROM no_such_table")
    if os.environ["TRIAL_MIGRATION"] == "is killed":
        os._exit(9)
"""


class NextRelease:
    def __init__(self, folder):
        self._folder = folder
        package = shutil.copytree(Path(briefd.__file__).parent, folder / "briefd")
        (package / f"store/migrations/versions/{NEXT_FORMAT}_trial.py").write_text(_MIGRATION)
        tables = package / "store/tables.py"
        tables.write_text(
            tables.read_text().replace(f'REVISION = "{REVISION}"', f'REVISION = "{NEXT_FORMAT}"')
        )

    def environment(self, migration="works"):
        return os.environ | {"PYTHONPATH": str(self._folder), "TRIAL_MIGRATION": migration}

    def cli(self, home, *arguments, migration="works"):
        command = [sys.executable, "-m", "briefd", *map(str, arguments), "--home", str(home.root)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=self.environment(migration), timeout=60
        )
        return Outcome(done.returncode, done.stdout, done.stderr)
