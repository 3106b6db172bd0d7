"""The calls of `tests.app`, made to real processes."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlencode, urlsplit

from tests.app import Caller


def connect(site):
    return http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=10)


class Answer:
    def __init__(self, response):
        self.status_code, self.content = response.status, response.read()
        self._headers = response.headers

    def __getitem__(self, header):
        return self._headers[header]

    def json(self):
        return json.loads(self.content)


class Remote(Caller):
    """Makes the calls over HTTP, to a running site."""

    def __init__(self, site, account=None):
        super().__init__(site.server_key, account)
        self._site = site

    def account(self, handle):
        self.put(f"/v1/accounts/{handle}", {})
        return Remote(self._site, handle)

    def call(self, *call, **options):
        with closing(connect(self._site)) as connection:
            return self.call_on(connection, *call, **options)

    def call_on(self, connection, method, path, body=None, *, headers=None, **query):
        query = urlencode({name: value for name, value in query.items() if value is not None})
        headers = {"Content-Type": "application/json"} | self.headers | (headers or {})
        data = None if body is None else json.dumps(body)
        connection.request(method, f"{path}?{query}", data, headers)
        return Answer(connection.getresponse())
