"""Files kept in the database, since workers share no disk with the web server."""

from collections.abc import Iterator
from typing import IO

from django.db import models
from django.utils import timezone

from annotation.bulk import let_others_write

CHUNK_BYTES = 4 * 1024 * 1024


class StoredFileManager(models.Manager["StoredFile"]):
    def from_stream(self, stream: IO[bytes], *, name: str) -> StoredFile:
        stored = self.create(name=name[-255:])
        try:
            stored.append(stream)
        except BaseException:
            stored.discard()
            raise
        return stored


class StoredFile(models.Model):
    name = models.CharField(max_length=255)
    size = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects = StoredFileManager()

    def append(self, stream: IO[bytes]) -> None:
        """Call this outside a transaction, so that each chunk is a short write of its own."""
        while data := stream.read(CHUNK_BYTES):
            if self.size:
                let_others_write()
            self.parts.create(data=data)
            self.size += len(data)
        self.save(update_fields=["size"])

    def chunks(self) -> Iterator[bytes]:
        for chunk_id in self.chunk_ids():
            yield bytes(FileChunk.objects.get(id=chunk_id).data)

    def copy_to(self, stream: IO[bytes]) -> None:
        stream.writelines(self.chunks())
        stream.flush()

    def discard(self) -> None:
        """Delete the file in short writes."""
        for chunk_id in self.chunk_ids()[1:]:
            FileChunk.objects.filter(id=chunk_id).delete()
            let_others_write()
        StoredFile.objects.filter(id=self.id).delete()

    def chunk_ids(self) -> list[int]:
        return list(self.parts.order_by("id").values_list("id", flat=True))


class FileChunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="parts")
    data = models.BinaryField()
