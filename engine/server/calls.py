"""The jobs, as the line calls them. They import late, since the window runs them in another process.

`where` is `Offer.arguments` and the job.
"""

from collections.abc import Sequence
from typing import Any

from citewell.engine.base.errors import InputError
from citewell.engine.evidence.types import Answer, Turn
from citewell.resources.messages import tr


def ask(question: str, history: Sequence[Turn] = (), **where: Any) -> Answer:
    from citewell.engine.asking import api

    return api.ask(question, history=history, **where)


def search(query: str, top: int, **where: Any) -> dict[str, Any]:
    from citewell.engine.library import api

    return api.search(query, top=top, **where).to_dict()


def list_documents(**where: Any) -> list[dict[str, Any]]:
    from citewell.engine.library.api import open_library

    with open_library(**where, embed=False) as library:
        return [{"file": each.file, "pages": each.pages} for each in library.documents() if each.pages]


def read_page(file: str, page: int, **where: Any) -> dict[str, Any]:
    """From the stored text. `file` is only compared with the stored names and paths."""
    from citewell.engine.library.api import open_library

    with open_library(**where, embed=False) as library:
        found = [
            each for each in library.documents() if file.casefold() in (each.file.casefold(), each.path.casefold())
        ]
        if not found:
            raise InputError(
                tr("{file}: is not in this library. Give a name from the list of its documents.", file=file)
            )
        if found[1:]:
            paths = ", ".join(each.path for each in found)
            raise InputError(
                tr("{file}: several documents have this name. Give one's path: {paths}", file=file, paths=paths)
            )
        pages = library.document(found[0].id).pages
    if not 1 <= page <= len(pages):
        raise InputError(
            tr("{file}: has no page {page}. Its last is page {last}.", file=file, page=page, last=len(pages))
        )
    shown = pages[page - 1]
    return {"file": found[0].file, "page": page, "page_label": shown.label, "pages": len(pages), "text": shown.text}


def list_tables(**where: Any) -> dict[str, Any]:
    from citewell.engine.library.api import open_for_question
    from citewell.engine.tables import api

    with open_for_question(**where, wait=False) as library:
        tables, keys = api.list_tables(library, job=where["job"]), api.list_keys(library, where["job"])
        return {"tables": [table.to_dict() for table in tables], "keys": [key.to_dict() for key in keys]}


def query_tables(sql: str, **where: Any) -> dict[str, Any]:
    from citewell.engine.library.api import open_for_question
    from citewell.engine.tables import api

    with open_for_question(**where, wait=False) as library:
        return api.query_tables(library, sql, where["job"]).to_dict()
