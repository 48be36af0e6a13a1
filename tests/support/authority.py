"""An OAuth server on loopback, made of Authlib's grants: the device flow, and refresh tokens that work only once."""

import logging
import threading
import time
from dataclasses import dataclass

from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2 import rfc8628
from authlib.oauth2.rfc6749 import ClientMixin, TokenMixin, grants
from flask import Flask, request
from werkzeug.serving import make_server

from tests.support import certificates

CLIENT_ID = "hals-own-app"


class _Client(ClientMixin):
    def get_client_id(self):
        return CLIENT_ID

    def get_allowed_scope(self, scope):
        return scope

    def check_endpoint_auth_method(self, method, endpoint):
        return method == "none"

    def check_grant_type(self, grant_type):
        return True


@dataclass
class _Token(TokenMixin):
    user: str
    scope: str

    def check_client(self, client):
        return True

    def get_scope(self):
        return self.scope


class Authority:
    """`verdicts` holds what was done at the web page: for a user code, who signed in and whether they agreed."""

    def __init__(self, folder):
        self.ca_file, self.certificate = certificates.issue(folder)
        self.codes, self.verdicts, self.access_tokens, self.refresh_tokens = {}, {}, {}, {}
        self.refreshes, self.refresh_takes, self.is_down = 0, 0, False

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        app, pair = self._app(), (str(self.certificate), str(self.certificate))
        self._servers = [make_server("127.0.0.1", 0, app, threaded=True, ssl_context=tls) for tls in (pair, None)]
        self.url = f"https://127.0.0.1:{self._servers[0].port}/common"
        self.introspection_url = f"http://127.0.0.1:{self._servers[1].port}/introspect"
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_):
        while self._servers:
            self._servers.pop().shutdown()

    def _save(self, token, asked):
        held = _Token(asked.user, token["scope"])
        self.access_tokens[token["access_token"]] = self.refresh_tokens[token["refresh_token"]] = held

    def _app(self):
        app = Flask(__name__)
        app.config["OAUTH2_REFRESH_TOKEN_GENERATOR"] = True
        server = AuthorizationServer(app, lambda name: _Client() if name == CLIENT_ID else None, self._save)
        endpoint, *flows = _flows(self)
        server.register_endpoint(endpoint)
        for flow in flows:
            server.register_grant(flow)

        @app.get("/common/v2.0/.well-known/openid-configuration")
        def describe():
            names = ("authorization", "token", "device_authorization")
            return {"issuer": f"{self.url}/v2.0"} | {f"{name}_endpoint": f"{self.url}/{name}" for name in names}

        @app.post("/common/device_authorization")
        def begin():
            return server.create_endpoint_response("device_authorization")

        @app.post("/common/token")
        def issue():
            return ("Try later", 503) if self.is_down else server.create_token_response()

        @app.post("/introspect")
        def introspect():
            token = self.access_tokens.get(request.form["token"])
            return {"active": bool(token), "username": token.user if token else ""}

        return app


def _flows(authority):
    class Begin(rfc8628.DeviceAuthorizationEndpoint):
        INTERVAL = 1

        def get_verification_uri(self):
            return f"{authority.url}/device"

        def save_device_credential(self, client_id, scope, data):
            authority.codes[data["device_code"]] = rfc8628.DeviceCredentialDict(data, client_id=client_id, scope=scope)

    class Device(rfc8628.DeviceCodeGrant):
        def query_device_credential(self, device_code):
            return authority.codes.get(device_code)

        def query_user_grant(self, user_code):
            return authority.verdicts.get(user_code)

        def should_slow_down(self, credential):
            return False

    class Refresh(grants.RefreshTokenGrant):
        TOKEN_ENDPOINT_AUTH_METHODS = ("none",)
        INCLUDE_NEW_REFRESH_TOKEN = True

        def authenticate_refresh_token(self, refresh_token):
            authority.refreshes += 1
            token = authority.refresh_tokens.pop(refresh_token, None)
            time.sleep(authority.refresh_takes)
            return token

        def authenticate_user(self, token):
            return token.user

        def revoke_old_credential(self, token):
            pass

    return Begin, Device, Refresh
