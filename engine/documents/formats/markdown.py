"""Markdown, by way of HTML."""

import re

from markdown_it import MarkdownIt

from citewell.engine.documents.files import File
from citewell.engine.documents.formats.forms import box
from citewell.engine.documents.formats.web import read_markup
from citewell.engine.documents.types import Document

_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:[\w-]+:.*\n(?:[ \t-]+\w.*\n)*)+)---[ \t]*\n")
_ELEMENTS = (
    "a|abbr|b|blockquote|br|caption|center|code|dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|iframe|img|"
    "kbd|li|mark|ol|p|picture|pre|s|script|small|source|span|strike|strong|style|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul"
)


def read(file: File) -> Document:
    text, title = file.text().replace("\0", ""), ""
    if front := _FRONT_MATTER.match(text):
        title = "".join(re.findall(r"(?m)^title: *[\"']?(.*?)[\"']? *$", front[1])[:1])
        text = f"```\n{front[1]}```\n{text[front.end() :]}"
    # Unescaped, a footnote's text would pass for a link's address and vanish.
    text = re.sub(r"(?m)^\[\^([\w-]+)\]:", r"\n\\[^\1]:", text)
    markup = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    markup = re.sub(r"(?<=<li>)(\s*<p>)?\[([ xX])\] ", lambda task: f"{task[1] or ''}{box(task[2] != ' ')} ", markup)
    # In "replace <name> with yours", the brackets are text.
    return read_markup(re.sub(rf"(?i)<(?!!--|/?(?:{_ELEMENTS})[\s/>])", "&lt;", markup), title)
