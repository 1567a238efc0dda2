from annotation.models.batches import Assignment, Batch
from annotation.models.collections import CollectedPost, Collection, CollectionRun, Search
from annotation.models.files import FileChunk, StoredFile
from annotation.models.identities import Identity
from annotation.models.imports import Import, Upload
from annotation.models.jobs import Job, Worker
from annotation.models.labels import NO_OPINION, Choice, Comment, Decision, Label, Sighting
from annotation.models.people import MAX_GROUP_LENGTH, NO_GROUP, ApiToken, Invitation, Member, Role
from annotation.models.posts import NON_XENOPHOBIC, XENOPHOBIC, Post, Status, Verdict
from annotation.models.releases import Bundle, Release
from annotation.models.rounds import Draw, Round, StoredColumn, StoredFrame
from annotation.models.studies import Event, Guidelines, Study
from annotation.models.suggestions import Suggestion, SuggestionPattern

__all__ = [
    "MAX_GROUP_LENGTH",
    "NON_XENOPHOBIC",
    "NO_GROUP",
    "NO_OPINION",
    "XENOPHOBIC",
    "ApiToken",
    "Assignment",
    "Batch",
    "Bundle",
    "Choice",
    "CollectedPost",
    "Collection",
    "CollectionRun",
    "Comment",
    "Decision",
    "Draw",
    "Event",
    "FileChunk",
    "Guidelines",
    "Identity",
    "Import",
    "Invitation",
    "Job",
    "Label",
    "Member",
    "Post",
    "Release",
    "Role",
    "Round",
    "Search",
    "Sighting",
    "Status",
    "StoredColumn",
    "StoredFile",
    "StoredFrame",
    "Study",
    "Suggestion",
    "SuggestionPattern",
    "Upload",
    "Verdict",
    "Worker",
]
