"""E-mail in EML and MSG files. The message comes first, and each attachment starts a page."""

import dataclasses
import email
import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import MIMEPart

from oxmsg import Message

from citewell.engine.documents.attachments import Attachment, add_attachments
from citewell.engine.documents.builder import Builder
from citewell.engine.documents.files import File
from citewell.engine.documents.formats import plain, web
from citewell.engine.documents.registry import OLE
from citewell.engine.documents.types import Document

Mail = tuple[dict[str, object], Document, list[Attachment]]
"""Its headers, its text and its attachments."""
_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_RECIPIENTS = {"To": 0x0E04, "Cc": 0x0E03}


def read(file: File) -> Document:
    data = file.data()
    headers, body, attachments = _outlook(data) if data.startswith(OLE) else _internet(file)
    builder = Builder(title=str(headers.get("Subject") or ""))
    builder.paragraph("\n".join(f"{name}: {headers[name]}" for name in _HEADERS if headers.get(name)))
    builder.include(body)
    add_attachments(builder, file, attachments)
    return builder.finish()


def _internet(file: File) -> Mail:
    message = email.message_from_bytes(file.data().removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
    body = message.get_body(("html", "plain"))
    text = "" if body is None else dataclasses.replace(file, content=_payload(body)).text(body.get_content_charset())
    is_html = body is not None and body.get_content_subtype() == "html"
    headers: dict[str, object] = {name: message[name] for name in _HEADERS}
    return headers, _body(text, is_html), list(_attachments(message, body))


def _attachments(part: MIMEPart, body: object) -> Iterator[Attachment]:
    if part.get_content_type() == "message/rfc822" and part.is_multipart():
        name = part.get_filename() or "message"
        yield name.removesuffix(".eml") + ".eml", list(part.walk())[1].as_bytes()
    elif part.is_multipart():
        for inner in part.iter_parts():
            is_twin = part.get_content_subtype() == "alternative" and body not in list(inner.walk())
            yield from () if is_twin and inner.get_content_subtype() != "calendar" else _attachments(inner, body)
    elif part is not body:
        yield (
            part.get_filename() or f"attachment{mimetypes.guess_extension(part.get_content_type()) or ''}",
            _payload(part),
        )


def _payload(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _outlook(data: bytes) -> Mail:
    message = Message.load(data)
    sent = message.sent_date and message.sent_date.isoformat(" ", "minutes")
    headers: dict[str, object] = {"From": message.sender, "Date": sent, "Subject": message.subject}
    headers |= {name: message.properties.str_prop_value(code) for name, code in _RECIPIENTS.items()}
    body = _body(message.html_body or message.body or "", bool(message.html_body))
    return headers, body, [(each.file_name or "attachment", each.file_bytes) for each in message.attachments]


def _body(text: str, is_html: bool) -> Document:
    return web.read_markup(text) if is_html else plain.read_text(text.replace("\r\n", "\n"))
