"""Text and CSV files as people save them: any common encoding, any delimiter."""

import codecs
import csv
import io
import itertools
import re
from collections import Counter
from pathlib import Path

from citewell.engine.base.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DELIMITERS = "\t;,|"
_SAMPLE = 200_000
# The letters that one language uses together, beyond ASCII. The first wins a tie.
_ALPHABETS = (
    ("cp1252", ("àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñü", "àèéìòù", "ãõáàâéêíóôúç", "åäöé", "åæøé", "äöõüšž")),
    ("cp1257", ("āčēģīķļņšūž", "ąčęėįšųūž", "äöõüšž")),
    ("cp1250", ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű")),
    ("mac_roman", ("àâçéèêëîïôùûüœ", "äöüßé", "áéíóúñü")),
)
_WORD_WITH_HIGH_BYTE = re.compile(rb"(?<![A-Za-z])[A-Za-z]*[\x80-\xff][A-Za-z\x80-\xff]*")


def decode_text(data: bytes) -> str:
    """The text, with "\\n" for every kind of line end."""
    text = _decode(data).lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:4096]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 20 and min(even, odd) < max(even, odd) / 10:
        return data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    if sound <= broken and not data.startswith(codecs.BOM_UTF8):
        return data.decode(_code_page(data), "replace")
    # UTF-8 with a few words pasted in from an older program.
    stray = b" ".join(word for word in _WORD_WITH_HIGH_BYTE.findall(data) if "\ufffd" in word.decode(errors="replace"))
    page = _code_page(stray)
    return re.sub(
        "[\udc80-\udcff]",
        lambda found: found[0].encode(errors="surrogateescape").decode(page, "replace"),
        data.decode(errors="surrogateescape"),
    )


def _code_page(data: bytes) -> str:
    """General detectors confuse Windows-1252 with Windows-1257 on short files, so those are told apart here."""
    words = [found[0] for found in itertools.islice(_WORD_WITH_HIGH_BYTE.finditer(data), 2000)]
    if sum(len(word) > 2 and min(word) >= 0x80 for word in words) > len(words) / 2:  # Not a Latin script.
        from charset_normalizer import from_bytes

        if sum(byte >= 0xE0 for word in words for byte in word) > 0.7 * sum(map(len, words)):
            return "cp1251"
        if best := from_bytes(data[:_SAMPLE]).best():
            return best.encoding
    scores = {page: _plausibility(b" ".join(words).decode(page, "replace"), letters) for page, letters in _ALPHABETS}
    # "â", "î" and "ç" are French, but they are also how Latvian "ā", "ī" and "ē" look in the wrong code page.
    text = data[:_SAMPLE].decode("cp1257", "replace").lower()
    latvian = len(
        re.findall(r"[āēīū]\w*(?:as|ai|am|us|ums|js|iem|[aāiīu])\b|ā\b|\b(?:un|ir|ar|uz|no|par|kas|vai)\b", text)
    )
    western = len(re.findall(r"\b(?:le|la|les|des?|du|et|est|il|di|che|que|em|d[oa])\b|ē[aou]", text))
    scores["cp1257"] += 0.5 if latvian > western and re.search("[āēīū]", text) else 0
    return max(scores, key=lambda page: scores[page])


def _plausibility(text: str, alphabets: tuple[str, ...]) -> float:
    counts = Counter(character for character in text.lower() if not character.isascii())
    punctuation = sum(counts[mark] for mark in "‘’“”„–—…•€£°§«»©®™±×½²³µ\xa0")
    misplaced = len(re.findall(r"[^\W\d_][“”„…•€£°§«»©®™±×½²³][^\W\d_]", text))
    misplaced += sum(a.islower() and b.isupper() for a, b in itertools.pairwise(text))
    return max(sum(counts[letter] for letter in letters) for letters in alphabets) + punctuation - misplaced


def read_csv_rows(path: Path | str) -> list[list[str]]:
    """Every row, empty ones too, so that row numbers match a spreadsheet's. A `sep=` line is not a row."""
    path = Path(path)
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")):
        raise InputError(f"{path.name}: is not a CSV file, whatever its name says. Open it and save it as CSV.")
    try:
        return parse_csv(decode_text(data))
    except ValueError as error:
        raise InputError(f"{path.name}: {error}") from None


def parse_csv(text: str) -> list[list[str]]:
    """Raises ValueError, with the row and the cure, where an open quote would swallow the rows below it."""
    if declared := re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text[:_SAMPLE], candidate))
    rows = _split(text + "\n\ufffe", delimiter)
    if rows.pop() != ["\ufffe"]:
        raise ValueError(f'row {len(rows) + 1} opens a quotation mark (") that is never closed. Close or remove it.')
    return rows[:-1] if rows and not rows[-1] else rows


def _split(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))


def _regularity(text: str, delimiter: str) -> float:
    """How well the delimiter gives rows of one width. Commas also stand in prose and numbers, so they rank lower."""
    rows = [row for row in _split(text, delimiter)[:500] if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.3 if delimiter == "\t" else 0.0  # One column, in which a stray comma is text.
    share = (max(widths.values()) + widths.total()) / 2 / len(rows)
    stray_quotes = sum(any(cell.count('"') % 2 for cell in row) for row in rows) / len(rows)
    return (share - stray_quotes / 4) * (0.9 if delimiter in ",|" else 1.0)
