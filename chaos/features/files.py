"""An agent attaches a file to its question, and the person one to the answer. Each is read at once, and at the end."""

import hashlib

from features.base import Feature

# The largest is stored in two parts.
_SIZES = (2_000, 2_000, 20_000, 20_000, 600_000)


class Files(Feature):
    name, pause_seconds = "files", 2

    def __init__(self, *arguments):
        super().__init__(*arguments)
        # By each file's id, the digest of what was uploaded. For each download, the id and the digest of what came.
        self.uploaded, self.downloaded, self._readers = {}, [], []

    async def set_up(self, deployment):
        self.person = await deployment.add_person("Filer")
        self.program = await deployment.add_token("files", to=["Filer"])

    async def once(self, words):
        theirs = await self._upload(self.program, "/v1")
        id_ = await self.program.ask(words, attachments=[theirs])
        await self.linger()
        card = (await self.person.expect(200, "GET", f"/api/questions/{id_}")).body
        await self._receive(self.person, "/api", theirs, card.get("attachments"))
        own = await self._upload(self.person, "/api")
        await self.person.settle(id_, words, attachments=[own])
        await self._receive(self.program, "/v1", own, (await self.program.ending(words, id_)).get("answerAttachments"))

    async def _upload(self, who, routes):
        data = self.dice.randbytes(self.dice.choice(_SIZES))
        binary = {"Content-Type": "application/octet-stream"}
        file_id = (await who.expect(201, "POST", f"{routes}/files?name=noise.bin", data, binary)).body["id"]
        self.uploaded[file_id] = hashlib.sha256(data).digest()
        return file_id

    async def _receive(self, who, routes, file_id, attached):
        if [file["id"] for file in attached or ()] != [file_id]:
            return self.downloaded.append((file_id, None))
        self._readers.append((who, routes, file_id))
        return await self._download(who, routes, file_id)

    async def _download(self, who, routes, file_id):
        reply = await who.request("GET", f"{routes}/files/{file_id}")
        self.downloaded.append((file_id, hashlib.sha256(reply.raw).digest()))

    async def read_back(self):
        for reader in self._readers:
            await self._download(*reader)

    def faults(self, final, trail):
        return {"files lost or damaged": [*{id_ for id_, digest in self.downloaded if digest != self.uploaded[id_]}]}
