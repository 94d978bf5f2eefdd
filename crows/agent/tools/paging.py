"""Long text, a page at a time."""

PAGE = 6000


def page_of(text: str, page: int, size: int = PAGE) -> str:
    pages, part = -(-len(text) // size), text[(page - 1) * size :][:size]
    return f"{part}\n(page {page} of {pages})" if pages > 1 or page > 1 else part
