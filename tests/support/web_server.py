"""The site served from the test's own process, so that the test and the server share a database."""

import threading
from contextlib import contextmanager

import waitress
from django.core.wsgi import get_wsgi_application


@contextmanager
def serving():
    """Yields the site's address. No request is still running once the block has ended.

    Django's live server leaves its requests running, and on PostgreSQL they deadlock with the
    flush that follows a test.
    """
    sockets = {}
    server = waitress.create_server(get_wsgi_application(), map=sockets, host="127.0.0.1", port=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        server.task_dispatcher.shutdown(timeout=60)
        server.trigger.pull_trigger(lambda: waitress.wasyncore.close_all(sockets))
        thread.join()
