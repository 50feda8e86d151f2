"""A real daemon's dashboard, reached as a script would."""

import re

import httpx2

from tests.support.home import wait_for


class Served:
    def __init__(self, home, port=0):
        self.process = home.start("serve", "--web", port)
        self.link = wait_for(lambda: self._announced(home))
        self.address, self.token = self.link.split("/?token=")
        self.port = int(re.search(r"\d+$", self.address)[0])

    def stranger(self, method, path, **headers):
        return httpx2.request(method, self.address + path, headers=headers, trust_env=False, timeout=40)

    def get(self, path, **headers):
        return self.stranger("GET", path, Authorization=f"Bearer {self.token}", **headers)

    def post(self, path, **headers):
        return self.stranger("POST", path, Authorization=f"Bearer {self.token}", **headers)

    def _announced(self, home):
        assert self.process.poll() is None, home.output
        return home.json("status").get("web")
