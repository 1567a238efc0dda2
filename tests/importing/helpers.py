import io
import zipfile
from pathlib import Path

from annotation.importing.actions import start_import, upload_file
from annotation.importing.options import Options
from annotation.importing.reading import read_records
from annotation.jobs.worker import run_to_end
from annotation.models import Post

SAMPLES = Path(__file__).with_name("samples")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def read_content(folder, content, notes=None, **options):
    path = folder / "file"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_records(path, "file", Options(**options), notes))


def queue_import(study, content, name="posts.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    upload = upload_file(study=study, stream=io.BytesIO(data), name=name, size=len(data))
    return start_import(upload=upload, options=Options(**options), by=None)


def run_import(study, content, name="posts.csv", **options):
    try:
        return run_to_end(queue_import(study, content, name, **options)).result
    finally:
        study.refresh_from_db()


def posts_of(study, *fields):
    study.refresh_from_db()
    return list(Post.objects.of(study).order_by("id").values_list(*fields, flat=len(fields) == 1))
