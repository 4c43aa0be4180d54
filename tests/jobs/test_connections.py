"""A job's tasks pass connections on to each other, and nothing else, and to nobody else."""

import time

import pytest

from tests.support import jobs
from tests.support.proxy import Proxy
from tests.support.server import eventually
from tests.support.site import HTML


@pytest.fixture(scope="module")
def one_worker(make_server):
    with make_server(workers=1, job_workers=1, browser="off") as server:
        yield server


def run(server, site, count=5, **attributes):
    """The site's end of each task's connection. The tasks run one after another."""
    site.reset({"*": (200, HTML | {"Set-Cookie": "seen=1"}, "Hi")})
    user = server.user()
    jobs.finish(user, jobs.start(user, [f"{site.url}/{n}" for n in range(count)], attributes=attributes))
    assert len(site.hits) == count
    return [hit.handler.connection for hit in site.hits]


def test_a_job_keeps_its_connection_until_it_ends_but_no_cookie(one_worker, secure_site):
    connections = run(one_worker, secure_site)

    assert len(set(connections[1:])) == 1
    assert [hit.headers["Cookie"] for hit in secure_site.hits] == [None] * 5
    eventually(lambda: all(connection.fileno() < 0 for connection in connections))


def test_no_connection_passes_from_one_job_to_the_next(one_worker, site):
    assert set(run(one_worker, site)).isdisjoint(run(one_worker, site))


def test_a_post_has_a_connection_of_its_own(one_worker, site):
    assert len(set(run(one_worker, site, method="POST"))) == 5


def test_a_kept_connection_that_the_site_has_closed_fails_no_task(one_worker, site):
    def answer_and_hang_up(hit):
        hit.handler.close_connection = True
        return "Hi"

    site.routes["*"] = answer_and_hang_up
    user = one_worker.user()
    job_id = jobs.start(user, [f"{site.url}/{n}" for n in range(5)])

    assert jobs.finish(user, job_id)["status"] == "completed"


def test_each_task_opens_its_own_connection_to_a_proxy_which_may_rotate_by_it(make_server, secure_site):
    with Proxy() as proxy, make_server(workers=1, job_workers=1, browser="off", proxies=proxy.url()) as server:
        run(server, secure_site)

        assert len(proxy.passages) == 5


@pytest.mark.parametrize("reply", [lambda: time.sleep(1.5), lambda: (408, HTML, "Late")], ids=["silence", "408"])
def test_a_site_that_serves_one_request_a_connection_fails_no_task(one_worker, site, reply):
    served = set()

    def once_a_connection(hit):
        is_reused = hit.handler in served
        served.add(hit.handler)
        return reply() if is_reused else "Hi"

    site.routes["*"] = once_a_connection
    user = one_worker.user()
    job_id = jobs.start(user, [f"{site.url}/{n}" for n in range(6)], attributes={"timeout_ms": 1000})

    assert (jobs.finish(user, job_id)["status"], len(site.hits)) == ("completed", 7)
