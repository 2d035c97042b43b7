"""Questions and answers in running text: under labels, as a chat, under headings, or after question marks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from citewell.engine.spreadsheets.answer_keys import LOOSE, meaning_of
from citewell.engine.text.folding import fold
from citewell.engine.text.sentences import LIST_ITEM, ends_sentence
from citewell.engine.text.wording import listed
from citewell.engine.validation.importing.account import ANSWER, FOLLOWUP, QUESTION, Account, Raw
from citewell.engine.validation.types import ALTERNATIVES
from citewell.resources.messages import tr

Line = tuple[str, str]
"""The column that a line opens, if it opens one, and its text."""
_UNLABELLED, _TITLE = "", "#"
_NUMBERING = re.compile(r"^(?:#+|[-*•]|\d{1,4}[.)])\s+")
_LABELLED = re.compile(r"\**([^\W\d][^\d:.)*]{0,30}?)\s*\d*\**\s*:\**\s*(.*)")
_TIME = r"[\[(]?[\d./, -]*\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_SPOKEN = re.compile(rf"(?:{_TIME}[ -]*)?\**([^\W\d][^:*()\[\]]{{0,30}}?)\**(?: ?{_TIME})?\**:\**\s+(.*)")
_HEADING = re.compile(r"(#+)\s+(.*)")


def from_prose(text: str, account: Account, *, labelled_only: bool = False) -> list[Raw]:
    if re.search(r"(?m)^\s*Q\d*[.)]\s", text):
        text = re.sub(r"(?m)^\s*([QA]\d*)[.)]\s", r"\1: ", text)
    lines = [line.strip() for line in text.splitlines()]
    if any(_label(line)[0] == QUESTION for line in lines):
        account.ways.append(tr("Read as lines with labels, such as Q: and A:."))
        return _rows(map(_label, lines), account)
    if labelled_only:
        account.left_over += filter(None, lines)
        return []
    if asker := _asker(lines):
        text = tr("Read as a chat in which {speaker} asks. An empty line starts a new conversation.", speaker=asker)
        account.ways.append(text)
        return _chat(lines, asker, account)
    if level := _level_of_questions(lines):
        account.ways.append(tr("Read as headings that ask, each with its answer under it."))
        return _rows((_under_headings(line, level) for line in lines), account)
    account.ways.append(tr("Read as lines that hold a question mark, each followed by its answer."))
    return _rows((each for line in lines for each in _by_question_mark(line)), account)


def from_turns(turns: Iterable[tuple[bool, str]], account: Account) -> list[Raw]:
    """One conversation. Each turn says whether the customer speaks; those of one speaker in a row are joined."""
    rows: list[Raw] = []
    for is_asking, text in turns:
        if is_asking and (not rows or ANSWER in rows[-1]):
            rows.append({FOLLOWUP: bool(rows)})
        if rows:
            _extend(rows[-1], QUESTION if is_asking else ANSWER, text)
        else:
            account.left_over.append(text)
    # A last "thank you" that nobody answered is no question to refuse.
    if rows and ANSWER not in rows[-1]:
        account.left_over.append(rows.pop()[QUESTION])
    return rows


def is_customer(speaker: str) -> bool:
    return not listed("importing.customers").isdisjoint(fold(speaker).split())


def _label(line: str) -> Line:
    """For a line like "Q1: ..." or "2. Atbilde: ..."."""
    match = _LABELLED.fullmatch(_NUMBERING.sub("", line))
    name, rank = (match and meaning_of(match[1])) or ("", LOOSE)
    if match and rank > LOOSE and name != "test_id":
        return name, match[2]
    return _TITLE if _HEADING.fullmatch(line) else _UNLABELLED, line


def _asker(lines: Sequence[str]) -> str:
    """In a chat, the customer by the name that the lines give, or else whoever speaks first. Empty for other text."""
    speakers = [found[1] for line in lines if (found := _SPOKEN.fullmatch(line))]
    named = next((speaker for speaker in speakers if is_customer(speaker)), "")
    two_most = sum(count for _, count in Counter(speakers).most_common(2))
    if len(set(speakers)) < 2 or not (named or two_most > max(2, sum(map(bool, lines)) / 2)):
        return ""
    return named or next((each for each in speakers if fold(each) not in listed("importing.operators")), speakers[0])


def _chat(lines: Sequence[str], asker: str, account: Account) -> list[Raw]:
    conversations: list[list[tuple[bool, str]]] = [[]]
    counts = Counter(found[1] for line in lines if (found := _SPOKEN.fullmatch(line)))
    for before, line in zip(["", *lines], lines, strict=False):
        turns, spoken = conversations[-1], _SPOKEN.fullmatch(line)
        # "Price: 5 EUR" within a reply has a speaker's form, but the turn does not change hands there.
        if spoken and (spoken[1] == asker or not turns or turns[-1][0] or counts[spoken[1]] > 1):
            if spoken[1] == asker and not before and turns and not turns[-1][0]:
                conversations.append(turns := [])
            turns.append((spoken[1] == asker, spoken[2]))
        elif turns and (before or _goes_on(line)):
            turns.append((turns[-1][0], line))
        elif line:
            account.left_over.append(line)
    return [row for turns in conversations for row in from_turns((turn for turn in turns if turn[1]), account)]


def _level_of_questions(lines: Sequence[str]) -> str:
    """The level of heading at which most headings ask, if there is one."""
    headings = [found for line in lines if (found := _HEADING.fullmatch(line))]
    asking, all_of = Counter(found[1] for found in headings if "?" in found[2]), Counter(found[1] for found in headings)
    return next((level for level, count in asking.most_common() if 2 * count >= all_of[level]), "")


def _under_headings(line: str, level: str) -> Line:
    if (heading := _HEADING.fullmatch(line)) and (heading[1] == level or heading[2].endswith("?")):
        return QUESTION, _NUMBERING.sub("", heading[2])
    if heading and len(heading[1]) > len(level):
        return _UNLABELLED, heading[2]
    return _label(line)


def _by_question_mark(line: str) -> list[Line]:
    """A question mark in quotes, or inside an address, belongs to an answer."""
    # Only a question loses its number: an answer may well start "1870. gadā".
    bare = _NUMBERING.sub("", line).strip("*")
    question, mark, rest = bare.rpartition("?") if bare.endswith("?") else bare.partition("?")
    if not mark or _label(line)[0] not in (_UNLABELLED, _TITLE) or re.match(r"""[\w"'”’»)]""", rest):
        return [_label(line)]
    return [(QUESTION, f"{question}?"), (_UNLABELLED, rest.lstrip(" *-–—:|"))]


def _rows(lines: Iterable[Line], account: Account) -> list[Raw]:
    rows: list[Raw] = []
    field, follows_gap = None, False
    for label, text in lines:
        if label == QUESTION:
            rows.append({})
        if label == _TITLE:
            field = None
        if rows and label not in (_UNLABELLED, _TITLE):
            # Text between a question and its labelled answer belongs to the question.
            if label == ANSWER and (between := rows[-1].pop(_UNLABELLED, "")):
                _extend(rows[-1], QUESTION, between)
            field, rows[-1][label] = label, ALTERNATIVES.join(filter(None, (rows[-1].get(label), text)))
        elif text and field is not None:
            field = _UNLABELLED if field == QUESTION and rows[-1][field] else field
            if follows_gap and rows[-1].get(field) and not _goes_on(text):
                account.left_over.append(text)
            else:
                _extend(rows[-1], field, text)
        elif text:
            account.left_over.append(text.lstrip("# "))
        follows_gap = not text
    return [{ANSWER if name == _UNLABELLED else name: text for name, text in row.items()} for row in rows]


def _goes_on(line: str) -> bool:
    """Past an empty line, a step or a sentence is more of the answer. Anything else is the next part's title."""
    return bool(LIST_ITEM.match(line) or _NUMBERING.match(line)) or ends_sentence(line) or line.endswith(":")


def _extend(row: Raw, name: str, text: str) -> None:
    row[name] = f"{row.get(name, '')}\n{text}".strip()
