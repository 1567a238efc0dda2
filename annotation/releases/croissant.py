"""The bundle's description for programs, in Croissant 1.1."""

from typing import Any

from annotation.models import Release
from annotation.releases.data_files import LABEL_COLUMNS, POST_COLUMNS, TEXT_COLUMNS

CROISSANT_TERMS = (
    *("citeAs", "column", "equivalentProperty", "extract", "field", "fileProperty", "fileObject", "fileSet"),
    *("format", "includes", "isLiveDataset", "jsonPath", "key", "md5", "parentField", "path", "recordSet"),
    *("references", "regex", "repeated", "replace", "samplingRate", "separator", "source", "subField"),
    "transform",
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in CROISSANT_TERMS},
}
TABLES = {
    "posts.csv": ("text/csv", POST_COLUMNS),
    "labels.csv": ("text/csv", LABEL_COLUMNS),
    "texts.jsonl": ("application/jsonlines", TEXT_COLUMNS),
}


def describe_bundle(release: Release, checksums: dict[str, str], licence: str) -> dict[str, Any]:
    tables = [name for name in TABLES if name in checksums]
    return {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.1",
        "name": f"{release.study.name}, {release.name}",
        "description": (
            f"{release.post_count:,} posts, of which {release.labelled_count:,} are labelled xenophobic or "
            "non-xenophobic, with each rater's judgement. DATA_STATEMENT.md says how they were made."
        ),
        "version": f"{release.study.releases.count() + 1}.0.0",
        "datePublished": release.created_at.date().isoformat(),
        **({"license": licence} if licence else {}),
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": name,
                "name": name,
                "contentUrl": name,
                "encodingFormat": TABLES[name][0],
                "sha256": checksums[name],
            }
            for name in tables
        ],
        "recordSet": [record_set(name) for name in tables],
    }


def record_set(file_name: str) -> dict[str, Any]:
    table = file_name.split(".")[0]
    fields = []
    for column, (data_type, meaning) in TABLES[file_name][1].items():
        source: dict[str, Any] = {"fileObject": {"@id": file_name}, "extract": {"column": column}}
        if column == "id":
            # Loaders read a column of digits with gaps as floats, and so round it.
            source |= {"extract": {"column": "id_as_text"}, "transform": {"regex": "^id:(.*)$"}}
        fields.append(
            {
                "@type": "cr:Field",
                "@id": f"{table}/{column}",
                "name": column,
                "description": meaning,
                "dataType": data_type,
                "source": source,
            }
        )
    return {"@type": "cr:RecordSet", "@id": table, "name": table, "field": fields}
