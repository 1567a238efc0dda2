from datetime import date, timedelta

from django.utils.dateformat import format as format_date

from annotation.charts import Chart, Series
from annotation.dashboard.overview import Overview, PostCounts

MOST_DAYS_AHEAD = 28


def plots_of(overview: Overview) -> list[Chart]:
    plots = []
    if overview.days[-1].labels_so_far:
        plots += [progress_plot(overview), pace_plot(overview)]
    if overview.posts.labelled:
        plots += [balance_plot(overview.posts), backlog_plot(overview.posts)]
    return plots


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


def balance_plot(posts: PostCounts) -> Chart:
    points = [("Xenophobic", posts.xenophobic), ("Non-xenophobic", posts.non_xenophobic)]
    return Chart("Balance of the labels", "bar", "Label", "Posts", [Series("Labelled posts", points)])


def backlog_plot(posts: PostCounts) -> Chart:
    points = [
        ("Final", posts.labelled - posts.backlog),
        ("Second pass", posts.provisional),
        ("Disputed", posts.disputed),
    ]
    return Chart("Final, or waiting for review", "bar", "State", "Posts", [Series("Labelled posts", points)])


def in_words(day: date) -> str:
    return format_date(day, "j M")
