"""Writes what stands beside the text: comments, pictures, margins, and what was left out."""

import re
from functools import cache

from citewell.engine.documents.builder import PAGE_BREAK, Builder
from citewell.engine.documents.formats.items import (
    PAGE_NUMBER,
    Aside,
    Comment,
    Embedded,
    LeftOut,
    Picture,
    all_text,
    asides_of,
)
from citewell.engine.documents.formats.picture import text_in
from citewell.engine.text.wording import pattern


def write_aside(builder: Builder, aside: Aside, page: int | None = None) -> None:
    if isinstance(aside, Comment):
        builder.comment(aside.text, aside.about, aside.author, page, aside.place)
    elif isinstance(aside, LeftOut):
        builder.left_out(aside.kind, page)
    elif isinstance(aside, Embedded):
        builder.include(aside.document)
    elif isinstance(aside, Picture):
        if scan := text_in(aside.data):
            builder.include(scan)
        else:
            builder.left_out("picture", page)
    else:
        text = all_text(aside.items)
        for inner in asides_of(aside.items):
            if isinstance(inner, Picture) and (scan := text_in(inner.data)):
                text += f"\n{scan.pages[0].text}"
            else:
                write_aside(builder, inner, page)
        builder.margin(_numbering().sub(" ", text.replace(PAGE_BREAK, " ")), page, aside.foot)


@cache
def _numbering() -> re.Pattern[str]:
    """A page's number with its words. Where a format does not mark the number, the words must show it to be one."""
    page, out_of = rf"\b{pattern('documents.page_words').pattern}\b\.?", pattern("documents.out_of_words").pattern
    more = rf"(?: *(?:/|{out_of}) *(?:{PAGE_NUMBER}|\d+))?"
    marked = rf"(?:{page}:? *)?{PAGE_NUMBER}\.?(?: *{page})?{more}"
    alone = rf"(?:^|(?<=[\t|])) *(?:{page} *\d+|\d+\.? *{page}|[-– ]*\d{{1,3}}){more}[-– ]*(?=\t|$)"
    return re.compile(rf"[-–|· ]{{0,3}}{marked}(?: ?[-–|·])?|{alone}", re.IGNORECASE | re.MULTILINE)
