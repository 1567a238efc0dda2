from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.views import validated
from modeling.features.readers import READERS
from modeling.site import setup as actions
from modeling.site.api.base import ModelView
from modeling.site.models import Setup
from modeling.site.option_themes import chosen_themes


class LinesField(serializers.ListField):
    child = serializers.CharField(allow_blank=True)


class ModelSetupSerializer(serializers.ModelSerializer[Setup]):
    reader = serializers.ChoiceField(list(READERS), allow_blank=True, help_text="Empty to follow the posts.")
    added_phrases = LinesField()
    banned_phrases = LinesField()
    themes = serializers.DictField(child=LinesField(), read_only=True)
    option_themes = serializers.SerializerMethodField()
    banned_patterns = serializers.DictField(
        child=serializers.CharField(), read_only=True, help_text="Each banned pattern's sentence, by key."
    )

    class Meta:
        model = Setup
        fields = (
            "recipe",
            "reader",
            "retrain_after",
            "counterexamples",
            "added_phrases",
            "banned_phrases",
            "themes",
            "option_themes",
            "banned_patterns",
        )

    def get_option_themes(self, setup: Setup) -> list[dict[str, str]]:
        return [
            {"question": theme.question.name, "option": theme.option.name} for theme in chosen_themes(setup)
        ]


class OptionThemeSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    option = serializers.CharField()
    used = serializers.BooleanField(default=True)


class ThemeNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=actions.MAX_THEME_NAME_LENGTH)


class ThemeSerializer(ThemeNameSerializer):
    sentences = LinesField()
    replaces = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The theme to rename. Empty to refuse a name that is taken.",
    )


class SetupDetail(ModelView, generics.RetrieveUpdateAPIView[Setup]):
    """How the next model will be trained."""

    serializer_class = ModelSetupSerializer
    http_method_names = ["get", "patch"]

    def get_object(self) -> Setup:
        return Setup.objects.of(self.study)

    def perform_update(self, serializer: Any) -> None:
        serializer.instance = actions.change_setup(by=self.member, **serializer.validated_data)


class Themes(ModelView):
    @extend_schema(request=ThemeSerializer, responses=ModelSetupSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Add a theme by example sentences, or replace the one with this name."""
        theme = validated(ThemeSerializer, request.data)
        setup = actions.save_theme(by=self.member, **{"replaces": theme["name"], **theme})
        return Response(ModelSetupSerializer(setup).data)

    @extend_schema(parameters=[ThemeNameSerializer], responses={204: None})
    def delete(self, request: Request, study_id: int) -> Response:
        """Remove one of the study's own themes."""
        actions.remove_theme(by=self.member, **validated(ThemeNameSerializer, request.query_params))
        return Response(status=204)


class OptionThemes(ModelView):
    @extend_schema(request=OptionThemeSerializer, responses=ModelSetupSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Have the next model learn an option of the codebook as a theme, or stop with `used: false`."""
        setup = actions.set_option_theme(by=self.member, **validated(OptionThemeSerializer, request.data))
        return Response(ModelSetupSerializer(setup).data)


class PatternBan(ModelView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, study_id: int, key: str) -> Response:
        """Keep a pattern, and any that differ from it only in degree, out of the next model."""
        actions.ban_pattern(by=self.member, key=key)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, study_id: int, key: str) -> Response:
        """Lift the ban."""
        actions.unban_pattern(by=self.member, key=key)
        return Response(status=204)
