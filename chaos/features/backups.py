"""A backup that is taken under load and faults, and at the end is restored into an empty Redis."""

import asyncio
import time

from features.base import Feature
from harness.processes import Askrelay, RedisServer
from ledger import ending_of
from wire import Replicas

# A backup's cost grows with the store, so it is taken early.
_AFTER_SECONDS = 15


class Backups(Feature):
    name = "backups"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.began_at, self.restored = None, {}

    async def set_up(self, deployment):
        self.deployment, self.file = deployment, deployment.folder / "chaos.backup"

    async def run(self, more_wanted):
        await asyncio.sleep(_AFTER_SECONDS)
        with self.ledger.following(self.name, self.name):
            await self._try()
            while not self.began_at:
                await asyncio.sleep(3)
                # Each try takes longer than the last, and might never again fit between two of Redis's faults.
                async with self.deployment.storage.locks[self.deployment.store]:
                    await self._try()

    async def _try(self):
        """It rightly fails if Redis restarts or fails over meanwhile, or if the S3 server is away."""
        began_at = time.time()
        if error := await self.deployment.command("backup", self.file):
            print("A backup failed:", error.strip(), flush=True)
        else:
            self.began_at = began_at

    async def read_back(self):
        if not self.began_at:
            return
        folder = self.deployment.folder / "restored"
        redis = RedisServer(folder)
        self.deployment.callback(redis.kill)
        await redis.start()
        (folder / "files").mkdir()
        service = Askrelay(folder, "realtime", redis_url=redis.url, files_url=f"file://{folder / 'files'}")
        error = await self.deployment.command("restore", self.file, like=service)
        assert error is None, error
        async with service:
            self.restored = await self.deployment.questions(Replicas([service]))

    def faults(self, final, trail):
        """It owes each question and each ending that anyone had been told of before it began."""

        def is_whole(id_):
            endings = self.ledger.endings(id_, before=self.began_at)
            return id_ in self.restored and endings <= {ending_of(self.restored[id_])}

        owed = [id_ for id_, told in self.ledger.told.items() if min(told.values()) < (self.began_at or 0)]
        return {"missing from the backup": [id_ for id_ in owed if not is_whole(id_)]}
