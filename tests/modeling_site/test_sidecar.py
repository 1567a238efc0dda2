import threading

import pytest

from annotation.errors import Refused
from modeling.site.models import Version
from modeling.site.sidecar import Sidecar


def test_it_starts_again_after_dying_and_turns_away_a_crowd(trained):
    model_json, sidecar = Version.objects.get().model_json, Sidecar()
    first = sidecar.predict(model_json, "Send them all back")
    sidecar.process.kill()
    sidecar.process.wait()
    assert sidecar.predict(model_json, "Send them all back") == first
    process = sidecar.process
    sidecar.stop()
    assert process.returncode == 0

    sidecar.places = threading.Semaphore(0)
    with pytest.raises(Refused, match="busy"):
        sidecar.predict(model_json, "Send them all back")
