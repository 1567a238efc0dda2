from typing import Any

from rest_framework import pagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotation.pages import full_url, slice_of


class Pagination(pagination.PageNumberPagination):
    """Follow `next` until it is null. There is no total, which would be slow on a million posts."""

    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        found = slice_of(request, queryset, self.get_page_size(request) or self.page_size)
        following = replace_query_param(full_url(request, request.get_full_path()), "page", found.number + 1)
        self.next = following if found.has_next else None
        return found.rows

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {"next": {"type": "string", "nullable": True}, "results": schema},
        }
