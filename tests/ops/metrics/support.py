"""Asking the metrics port."""

from http import HTTPStatus

import treq
from prometheus_client.parser import text_string_to_metric_families


async def fetch(port, path, method="GET", headers=None):
    url = f"http://127.0.0.1:{port}{path}"
    response = await treq.request(method, url, headers=headers, persistent=False)
    return response.code, await response.text()


async def scrape(port):
    """Each sample's value, by its name without the prefix, and its label if it has one."""
    status, text = await fetch(port, "/metrics")
    assert status == HTTPStatus.OK
    samples = [each for family in text_string_to_metric_families(text) for each in family.samples]
    assert all(each.name.startswith("linbound_") for each in samples)
    return {
        " ".join([each.name.removeprefix("linbound_"), *each.labels.values()]): each.value
        for each in samples
    }
