from datetime import date, timedelta

from django.utils.dateformat import format as format_date

from annotation.charts import Chart, Series
from annotation.dashboard.overview import Overview

MOST_DAYS_AHEAD = 28


def plots_of(overview: Overview) -> list[Chart]:
    return [progress_plot(overview), pace_plot(overview)] if overview.days[-1].labels_so_far else []


def progress_plot(overview: Overview) -> Chart:
    series = [Series("Saved", [(in_words(day.date), day.labels_so_far) for day in overview.days])]
    if overview.finish:
        today = overview.days[-1]
        points = []
        for ahead in range(min((overview.finish - today.date).days, MOST_DAYS_AHEAD) + 1):
            added = min(round(ahead * overview.labels_a_day), overview.pending)
            points.append((in_words(today.date + timedelta(days=ahead)), today.labels_so_far + added))
        series.append(Series("At this pace", points, dashed=True))
    return Chart("Progress", "line", "Day", "Labels so far", series)


def pace_plot(overview: Overview) -> Chart:
    points = [(in_words(day.date), day.labels) for day in overview.days]
    return Chart("Pace", "bar", "Day", "Labels", [Series("Labels saved", points)])


def in_words(day: date) -> str:
    return format_date(day, "j M")
