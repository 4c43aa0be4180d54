import operator
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagehaul.content.children import Children, ChildrenBusy
from pagehaul.content.document import ContentError, Document
from pagehaul.content.output import Output
from pagehaul.deadline import Deadline

ENDLESS_XPATH = "//p[count(//p[count(//p[count(//p) > 1]) > 1]) > 1]"


def one_second_each():
    return Children("extracting", most=1, cpu_seconds=1)


def extract(extractor, selector, html, patience=60, content_type="text/html"):
    document = Document(html.encode(), content_type, "https://shop.test/")
    return extractor.run(Output.parse(extract_selector=selector).render, document, Deadline.after(patience))["selector"]


@pytest.mark.parametrize(
    ("selector", "html"),
    [(ENDLESS_XPATH, "<p>x" * 2000), ("div:has(div:has(div:has(div:has(div:has(p)))))", "<div>" * 1000)],
    ids=["xpath", "css"],
)
def test_a_selector_that_would_run_for_hours_fails_its_page_alone(selector, html):
    extractor = one_second_each()

    with pytest.raises(ContentError, match="more than 1 seconds"):
        extract(extractor, selector, html)

    assert extract(extractor, "a@href", "<a href=mug>") == ["https://shop.test/mug"]


def test_a_page_does_not_wait_for_ever_behind_another():
    extractor = one_second_each()
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(extract, extractor, ENDLESS_XPATH, "<p>x" * 2000, 0.3) for _ in range(2)]

    assert {type(one.exception()) for one in tries} == {ContentError, ChildrenBusy}


def test_a_body_that_selectors_cannot_read_says_why():
    with pytest.raises(ContentError, match="not possible on a binary body"):
        extract(one_second_each(), "p", "x", content_type="image/png")


def test_a_child_is_kept_for_the_next_call():
    children = one_second_each()

    assert len({children.run(operator.call, os.getpid) for _ in range(3)} | {os.getpid()}) == 2


def test_a_call_that_needs_too_much_memory_fails_alone():
    children = Children("reading", most=1, cpu_seconds=5, memory=1 << 29)

    with pytest.raises(ContentError, match="too much memory"):
        children.run(bytearray, 1 << 30)

    assert children.run(len, "tea") == 3
