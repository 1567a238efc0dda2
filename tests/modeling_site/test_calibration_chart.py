from modeling.site.models import Version
from modeling.site.presenting import calibration_chart


def test_a_score_that_few_posts_got_is_not_plotted():
    bins = [{"score": 0.05, "share": 0.04, "posts": 120}, {"score": 0.25, "share": 1.0, "posts": 1}]
    chart = calibration_chart(Version(report={"calibration": bins}))
    assert chart.series[0].points == [(0.05, 0.04)]
