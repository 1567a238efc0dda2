from typing import Any

from django import template

from annotation.agreement.meeting import meetings_of
from annotation.models import Member

register = template.Library()


@register.inclusion_tag("agreement/meetings.html")
def open_meetings(member: Member) -> dict[str, Any]:
    return {"meetings": meetings_of(member).filter(meeting_open=True)}
