"""A small OpenID Connect provider on loopback. It signs in whoever `claims` describes."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID = "xenoweb"
CLIENT_SECRET = "a-secret-for-tests"


def new_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.published_key = new_key()
        self.requests_by_code = {}
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.claims = {"sub": secrets.token_hex()}
        self.signing_key = self.published_key
        self.cancels = self.down = self.refuses_userinfo = False

    def id_token(self, nonce):
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "iat": now, "exp": now + 300, "nonce": nonce}
        return jwt.encode(claims | self.claims, self.signing_key, "RS256", headers={"kid": "1"})

    def documents(self):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self.published_key.public_key(), as_dict=True)
        return {
            "/.well-known/openid-configuration": {
                "issuer": self.url,
                "authorization_endpoint": f"{self.url}/authorize",
                "token_endpoint": f"{self.url}/token",
                "userinfo_endpoint": f"{self.url}/userinfo",
                "jwks_uri": f"{self.url}/keys",
            },
            "/keys": {"keys": [key | {"kid": "1", "alg": "RS256"}]},
            "/userinfo": {"name": "Expert 7"} | self.claims,
        }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        if address.path == "/userinfo" and self.server.refuses_userinfo:
            return self.answer(401, {})
        if address.path != "/authorize":
            return self.answer(200, self.server.documents()[address.path])
        asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
        self.server.requests_by_code[code] = asked
        outcome = {"error": "access_denied"} if self.server.cancels else {"code": code}
        query = urlencode(outcome | {"state": asked["state"]})
        return self.answer(302, {}, location=f"{asked['redirect_uri']}?{query}")

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.requests_by_code.pop(form["code"])
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proven = base64.urlsafe_b64encode(digest).decode().rstrip("=") == asked["code_challenge"]
        credentials = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if self.server.down:
            return self.answer(503, {})
        if (
            not proven
            or form["redirect_uri"] != asked["redirect_uri"]
            or self.headers["Authorization"] != f"Basic {credentials}"
        ):
            return self.answer(401, {"error": "invalid_client"})
        return self.answer(200, {"access_token": "token", "id_token": self.server.id_token(asked["nonce"])})

    def answer(self, status, body, location=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
