from modeling.site.models import Version
from modeling.site.presenting import calibration_chart


def test_scores_that_few_posts_got_share_a_point():
    rows = [(0.0625, 0.0, 120), (0.25, 1.0, 3), (0.5, 0.0, 9), (0.875, 1.0, 30)]
    bins = [dict(zip(["score", "share", "posts"], row, strict=True)) for row in rows]
    chart = calibration_chart(Version(report={"calibration": bins}))
    assert chart.series[0].points == [(0.0625, 0), (0.4375, 0.25), (0.875, 1)]
