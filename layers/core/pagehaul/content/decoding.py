"""Bytes as text, in the encoding that a browser would choose."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str | None = None) -> tuple[str, str]:
    """The encoding's name, and the text."""
    # w3lib 2.6 panics on a body that ends here, with an exception that `except Exception` does not catch.
    if body[-5:].lower() == b"<meta":
        encoding, text = html_to_unicode(content_type, body + b" ")
        return encoding, text.removesuffix(" ")
    return html_to_unicode(content_type, body)
