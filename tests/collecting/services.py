"""Stand-ins for X and Mastodon on loopback, which page, limit and fail as their documentation says."""

import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

TOKEN = "AAAA-secret%2Btoken"
FIRST_ID = 1_900_000_000_000_000_000
HANG_UP = "hang up"


class Service:
    def __init__(self, tls=None):
        self.requests = []
        # By the number of the request: (status, body, headers), or HANG_UP once it has been charged.
        self.faults = {}
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                reply = service.reply(unquote(address.path), dict(parse_qsl(address.query)), self.headers)
                if reply == HANG_UP:
                    return
                status, body, headers = reply
                content = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def reply(self, path, query, headers):
        self.requests.append(query)
        fault = self.faults.get(len(self.requests))
        if fault == HANG_UP:
            self.answer(path, query, headers)
        return fault or self.answer(path, query, headers)

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class FakeX(Service):
    def __init__(self):
        super().__init__()
        self.posts = []
        self.charged = []

    def publish(self, word, count, age=timedelta(hours=1), **fields):
        for _ in range(count):
            number = len(self.posts)
            posted = (datetime.now(UTC) - age).strftime("%Y-%m-%dT%H:%M:%S.000Z")
            post = {"id": str(FIRST_ID + number), "text": f"{word} {number}", "lang": "en"}
            self.posts.insert(0, post | {"created_at": posted} | fields)

    def answer(self, path, query, headers):
        assert path == "/2/tweets/search/recent"
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"title": "Unauthorized", "detail": f"Bad: {headers['Authorization']}"}, {}
        size = int(query["max_results"])
        week_ago = (datetime.now(UTC) - timedelta(days=7)).isoformat()
        too_old = {post["id"] for post in self.posts if post["created_at"] < week_ago}
        if not 10 <= size <= 100 or len(query["query"]) > 512 or query.get("since_id") in too_old:
            return 400, {"errors": [{"message": "Invalid parameter"}]}, {}
        assert "expansions" not in query
        found = [
            post
            for post in self.posts
            if f'"{post["text"].split()[0]}"' in query["query"]
            and int(query.get("since_id", 0)) < int(post["id"]) < int(query.get("next_token", 2**63))
            and post["id"] not in too_old
        ]
        page = found[:size]
        self.charged += [post["id"] for post in page]
        meta = {"result_count": len(page)} | ({"next_token": page[-1]["id"]} if found[size:] else {})
        return 200, {"meta": meta} | ({"data": page} if page else {}), {}

    @staticmethod
    def rate_limit(seconds):
        return 429, {"title": "Too Many Requests"}, {"x-rate-limit-reset": int(time.time()) + seconds}


class FakeMastodon(Service):
    def __init__(self, tls=None):
        super().__init__(tls)
        self.statuses = []
        self.hosts = []

    def publish(self, tag, count, **fields):
        for _ in range(count):
            number = len(self.statuses) + 1
            status = {
                "id": str(number),
                "uri": f"https://social.invalid/statuses/{number}",
                "created_at": "2026-08-01T10:00:00.000Z",
                "content": f"<p>Post {number} <a href='#'>#<span>{tag}</span></a></p>",
                "spoiler_text": "",
                "language": "en",
                "account": {"id": "1", "username": "author"},
                "tags": [{"name": tag}],
            }
            self.statuses.insert(0, status | fields)

    def reply(self, path, query, headers):
        self.hosts.append(headers["Host"])
        if "/instance" in path:
            return 200, {"version": "4.4.0", "api_versions": {"mastodon": 6}}, {}
        return super().reply(path, query, headers)

    def answer(self, path, query, headers):
        tag = path.removeprefix("/api/v1/timelines/tag/")
        found = [
            status
            for status in self.statuses
            if status["tags"] == [{"name": tag}]
            and int(query.get("since_id", 0)) < int(status["id"]) < int(query.get("max_id", 2**63))
        ]
        return 200, found[: min(int(query["limit"]), 40)], {"X-RateLimit-Remaining": 299}

    @staticmethod
    def rate_limit(seconds):
        reset = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
        return 429, {"error": "Too many requests"}, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
