"""A real daemon's dashboard, reached as a script would."""

import re

import httpx2
from lxml import html

from tests.support.home import wait_for


def text_of(page, id=None):
    tree = html.fromstring(page.text)
    return " ".join((tree.get_element_by_id(id) if id else tree).text_content().split())


def typed_in(page):
    return dict(html.fromstring(page.text).get_element_by_id("task-form").form_values())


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

    def send(self, path, fields, files=None):
        """Post a form, and follow where that leads."""
        return httpx2.post(
            self.address + path,
            data=fields,
            files=files,
            headers={"Authorization": f"Bearer {self.token}"},
            follow_redirects=True,
            trust_env=False,
            timeout=40,
        )

    def submit(self, page, action="save", opml=None, **typed):
        """Fill in the task form of a page, and send it as a browser does."""
        form = html.fromstring(page.text).get_element_by_id("task-form")
        fields = {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(re.sub(r"\r?\n", "\r\n", value or ""))
        files = {"opml": ("feeds.opml", opml)} if opml is not None else None
        return self.send(form.action, {**fields, **typed, "action": action}, files)

    def _announced(self, home):
        assert self.process.poll() is None, home.output
        return home.json("status").get("web")
