import ada_url
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pagehaul import urls

BASES = ["https://shop.test/a/b?c#d", "HTTP://me:pw@Shop.test:80", "http://[::1]:8/", "file:///C:/a", "about:blank", ""]
STARTS = [
    "",
    "#",
    "a",
    "../",
    "../../",
    "/",
    "//",
    "http://",
    "https://",
    "https://shop.test",
    "https://shop.test/",
    "http://a.",
    "https://xn--",
]
PIECES = [*"///..aZ09-_~%!$&()*+,:;=@?#'\"\\ \t\n^|`{<[é", "%2e", "%2E", "..", ".test/", "xn--", "0x7f", ":443", "C:"]
references = st.builds(str.__add__, st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=8).map("".join))


def parsed(base, reference):
    try:
        return ada_url.join_url(base, reference)
    except ValueError:
        return None


@settings(max_examples=1000)
@given(st.sampled_from(BASES), references)
@example(BASES[0], "/a/%2E%2e/b")
@example(BASES[0], "https://xn--a.test/")
@example(BASES[0], "https://1.2.3/")
@example(BASES[1], "/a?b=c#d")
def test_a_link_is_joined_as_the_url_parser_would_join_it(base, reference):
    assert urls.join(base, reference) == parsed(base, reference)
