"""The bundle's description for programs, in Croissant 1.1."""

from typing import Any
from urllib.parse import quote

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from annotation.models import Release
from annotation.releases.data_files import DataFiles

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
MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonlines"}
# Until the team gives an address, what describes the data set and its terms is the statement beside it.
STATEMENT = "DATA_STATEMENT.md"


def describe_bundle(release: Release, files: DataFiles, checksums: dict[str, str]) -> dict[str, Any]:
    tables = [name for name in files.columns if name in checksums]
    options = files.options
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
        "url": options.url or STATEMENT,
        "creator": {
            "@type": "sc:Organization",
            "name": options.creator or f"The team of “{release.study.name}”",
        },
        "license": licence_address(options.licence),
        "distribution": [
            {
                "@type": "cr:FileObject",
                "@id": name,
                "name": name,
                "contentUrl": name,
                "encodingFormat": MEDIA_TYPES[name.split(".")[1]],
                "sha256": checksums[name],
            }
            for name in tables
        ],
        "recordSet": [record_set(name, files.columns[name]) for name in tables],
    }


def licence_address(licence: str) -> str:
    if licence.startswith(("https://", "http://")):
        return licence
    try:
        return f"https://spdx.org/licenses/{canonicalize_license_expression('-'.join(licence.split()))}.html"
    except InvalidLicenseExpression:
        return STATEMENT


def record_set(file_name: str, columns: dict[str, tuple[str, str]]) -> dict[str, Any]:
    table = file_name.split(".")[0]
    fields = []
    for column, (data_type, meaning) in columns.items():
        source: dict[str, Any] = {"fileObject": {"@id": file_name}, "extract": {"column": column}}
        if column == "id":
            # Loaders read a column of digits with gaps as floats, and so round it.
            source |= {"extract": {"column": "id_as_text"}, "transform": {"regex": "^id:(.*)$"}}
        fields.append(
            {
                "@type": "cr:Field",
                "@id": f"{table}/{quote(column, safe='')}",
                "name": column,
                "description": meaning,
                "dataType": data_type,
                "source": source,
            }
        )
    return {"@type": "cr:RecordSet", "@id": table, "name": table, "field": fields}
