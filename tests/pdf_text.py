"""A PDF's text, as the reader in Chrome finds it."""

from pypdfium2 import PdfDocument


def page_texts(file):
    """The text of each page of a file, which is given by its path or its bytes."""
    with PdfDocument(file) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]
