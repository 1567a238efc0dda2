"""Refusing an option that the API does not know. A mistyped filter would otherwise give every post."""

from collections.abc import Collection, Mapping
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import generics, mixins, serializers
from rest_framework.request import Request


def refuse_unknown_query(view: generics.GenericAPIView[Any], request: Request) -> None:
    """An endpoint takes the options that its schema lists, so what is documented and what works agree."""
    if not request.query_params:
        return
    method = "get" if request.method == "HEAD" else str(request.method).lower()
    own_schema = getattr(getattr(view, method, None), "kwargs", {}).get("schema")
    schema: Any = own_schema() if own_schema else type(view.schema)()
    schema.view, schema.method = view, method.upper()
    known = {"page", "page_size"} if isinstance(view, mixins.ListModelMixin) and method == "get" else set()
    for parameter in schema.get_override_parameters():
        if not isinstance(parameter, OpenApiParameter):
            known |= names_in(parameter() if isinstance(parameter, type) else parameter, request.query_params)
        elif parameter.location == OpenApiParameter.QUERY:
            known.add(parameter.name)
    refuse_others(request.query_params, known)


def refuse_unknown_keys(field: Any, data: Any) -> None:
    """The same for a request's body, to any depth. Read-only keys pass, so what was read can be sent back."""
    if isinstance(field, serializers.Serializer) and isinstance(data, Mapping):
        refuse_others(data, names_in(field, data))
        for name in data.keys() & field.fields.keys():
            if not field.fields[name].read_only:
                refuse_unknown_keys(field.fields[name], data[name])
    elif isinstance(field, serializers.ListSerializer) and isinstance(data, list):
        for entry in data:
            refuse_unknown_keys(field.child, entry)


def names_in(serializer: Any, given: Collection[str]) -> set[str]:
    prefix = getattr(serializer, "open_prefix", None)
    return {*serializer.fields, *(name for name in given if prefix and name.startswith(prefix))}


def refuse_others(given: Collection[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        advice = f"The options are: {', '.join(sorted(known))}." if known else "This takes none."
        raise serializers.ValidationError({"detail": f"There is no option “{unknown[0][:100]}”. {advice}"})
