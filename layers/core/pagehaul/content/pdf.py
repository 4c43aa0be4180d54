"""The text of a PDF, read in a child process.

pdfium is not thread-safe and cannot be interrupted, and a small file can inflate to gigabytes.
"""

from dataclasses import dataclass

from pagehaul.content.budget import Budget
from pagehaul.content.children import Children
from pagehaul.content.errors import ContentError

MAX_PAGES = 2000
_readers = Children("reading the PDF", most=4, cpu_seconds=20, memory=1 << 30)


@dataclass(frozen=True, slots=True)
class Pdf:
    title: str
    author: str
    pages: list[str]

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self.pages))


def read_pdf(body: bytes) -> Pdf:
    return _readers.run(_read, body)


def _read(body: bytes) -> Pdf:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        cause = "it needs a password" if "password" in str(error) else "it is damaged or cut short"
        raise ContentError(f"the PDF cannot be read: {cause}") from None
    if len(document) > MAX_PAGES:
        raise ContentError(f"the PDF has more than {MAX_PAGES:,} pages")
    budget = Budget()
    pages = []
    for page in document:
        text = page.get_textpage().get_text_bounded()
        # pdfium puts U+0002 for a hyphen that ends a line, which may be the word's own.
        pages.append(budget.spend(text.replace("\r\n", "\n").replace("\x02", "-").strip()))
        page.close()
    if not any(pages):
        raise ContentError("the PDF has no text layer; it may be a scan")
    return Pdf(document.get_metadata_value("Title"), document.get_metadata_value("Author"), pages)
