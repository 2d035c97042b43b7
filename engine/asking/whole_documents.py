"""Questions about whole documents. Each answer reads all that it needs, or says how much it read."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from citewell.engine.asking.routes.fact import Lookup
from citewell.engine.base.jobs import Job
from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.runtime import model_writes_well
from citewell.engine.evidence.gathering import Only, gather_evidence
from citewell.engine.evidence.types import Answer, Turn
from citewell.engine.library.library import Library
from citewell.engine.library.steering import steer
from citewell.engine.library.types import DocumentInfo, Source
from citewell.engine.summaries.summarizer import summarize_document
from citewell.engine.text.folding import fold
from citewell.engine.text.language import content_words, detect_language, stems
from citewell.engine.text.refusals import refusal
from citewell.models.interface import LanguageModel

_MOST_SUMMARISED = 4
_MOST_ASKED = 30
_MOST_SOURCES = 20
_LIST_EVIDENCE = 2400
_LIST_PASSAGES = 8
_SUMMARY_WORDS = 60

_DOCUMENT = r"(?:document|file|report|paper|pdf|article|text|contract|dokument|fail|datn|parskat|rakst|tekst|ligum)\w*"
_ABOUT = re.compile(
    r"^what(?:'s| is| are) (?P<a>.+?) about\W*$"
    r"|^(?:please |can you )?(?:summari[sz]e|give (?:me )?an? (?:summary|overview) of)\b(?P<b>.*)"
    r"|^par ko (?:ir|stasta) (?P<c>.+)|^(?:apkopo|apkopojiet)\b(?P<d>.*)"
    r"|^what (?:is|are) the main (?:topic|point|idea)s?(?: of (?P<e>.+))?\W*$"
)
_EACH = re.compile(
    r"\W*\b(?:(?:for|in|from|of) (?:each|every)(?: of the)?|(?:par )?katr\w+(?: no)?) "
    r"(?:document|file|report|pdf|dokument|fail|datn|parskat)\w*,?",
    re.IGNORECASE,
)
_PAGES = re.compile(
    r"^(?:how many pages (?:does|do|is|are|has|in)|cik (?:lapu|lappusu|lapas|lappuses) ir)\b"
    r"(?: there)?(.*?)(?:have|contain|long)?\W*$"
)
_FILES = re.compile(
    r"^(?:how many (?:documents|files) (?:are there|do (?:i|you) have|are (?:there )?in (?:the|this|my) library)"
    r"|cik (?:dokumentu|failu|datnu)(?: ir)?(?: biblioteka)?)\W*$"
)
_MENTIONS = re.compile(
    r"^how (?:many times|often) (?:is|are|does) (?:the (?:word|term|phrase|name) )?(?P<a>.+?) (?:mentioned|appear)\b"
    r"|^how (?:many times|often) does .+? mention (?P<d>.+?)\W*$"
    r"|^(?:which|what|how many) (?P<files>documents|files) mention (?P<b>.+?)\W*$"
    r"|^cik reiz\w+ (?:\w+ )?(?:ir )?minet\w+ (?:vards )?(?P<c>.+?)\W*$"
)
_LIST = re.compile(
    r"(?:^|[.?] )(?:please |can you )?"
    r"(?:list\b|enumerate\b|(?:name|give me|what are) (?:all|every)\b|uzskaiti|nosauc\w* vis)"
)


def answer_about_documents(
    question: str, library: Library, history: Sequence[Turn], only: Only, model: LanguageModel, job: Job
) -> Answer | None:
    """None for an ordinary question."""
    reading = _Reading(question, library, history, only, model, job)
    folded = fold(question)
    if each := _EACH.search(question) or _EACH.search(folded):
        rest = (each.string[: each.start()] + each.string[each.end() :]).strip(" ,:")
        return reading.summaries() if _ABOUT.match(fold(rest)) else reading.for_each(rest)
    if (about := _ABOUT.match(folded)) and reading.means_documents(about[about.lastgroup] if about.lastgroup else ""):
        return reading.summaries()
    if (pages := _PAGES.match(folded)) and reading.means_documents(pages[1]):
        return reading.page_counts()
    if _FILES.match(folded):
        return Answer(str(len(reading.documents)), True, 1.0, language=reading.language)
    if mentions := _MENTIONS.match(folded):
        phrase = next(text for name, text in mentions.groupdict().items() if text and name != "files")
        return reading.mentions(phrase, by_file=bool(mentions["files"]))
    return reading.listing() if _LIST.search(folded) else None


@dataclass
class _Reading:
    question: str
    library: Library
    history: Sequence[Turn]
    only: Only
    model: LanguageModel
    job: Job

    @cached_property
    def language(self) -> str:
        return detect_language(self.question, self.library.language())

    @cached_property
    def documents(self) -> list[DocumentInfo]:
        return [document for document in self.library.documents(self.only) if document.state != "set aside"]

    @cached_property
    def meant(self) -> list[DocumentInfo]:
        named = steer(
            self.question, self.language, {document.id: document.file for document in self.documents}
        ).documents
        return [document for document in self.documents if not named or document.id in named]

    def means_documents(self, subject: str) -> bool:
        """True for "this report" or a file's name; false for "the third clause"."""
        names = set(stems(" ".join(document.file for document in self.documents), self.language))
        rest = content_words(re.sub(rf"\b{_DOCUMENT}|\b(?:whole|entire|vis\w*|sie|sos)\b", "", subject), self.language)
        return bool(self.documents) and names.issuperset(stems(" ".join(rest), self.language))

    def summaries(self) -> Answer:
        texts, sources, support = {}, list[Source](), []
        read = total = 0
        language = self.language if model_writes_well(self.library.settings, self.language) else None
        for info in self.meant[:_MOST_SUMMARISED]:
            summary = summarize_document(
                self.library.document(info.id), self.model, _SUMMARY_WORDS, language, job=self.job.quiet()
            )
            texts[info] = summary.text
            sources += [self.library.source(info.id, s.evidence[:1]) for s in summary.sentences if s.evidence]
            support += [sentence.supported for sentence in summary.sentences]
            read, total = read + summary.words_read, total + summary.words_total
        note = f"{self._say('summarised', read=read, total=total)} {self._left_out(len(texts))}"
        return self._answer(_by_document(texts) if support else "", sum(support) / (len(support) + 1), sources, note)

    def for_each(self, question: str) -> Answer:
        answers = {}
        for done, info in enumerate(self.meant[:_MOST_ASKED]):
            self.job.report("Reading each document", done, min(len(self.meant), _MOST_ASKED))
            evidence = gather_evidence(question, self.library, self.history, [info.path])
            answers[info] = Lookup(question, evidence, self.library, self.history, self.library.settings.prompt).answer(
                self.model, self.job
            )
        found = [answer for answer in answers.values() if answer.answered]
        text = _by_document({info: answer.text for info, answer in answers.items()}) if found else ""
        confidence = min((answer.confidence for answer in found), default=0.0)
        note = f"{self._say('each')} {self._left_out(len(answers))}"
        return self._answer(text, confidence, [answer.sources[0] for answer in found], note)

    def page_counts(self) -> Answer:
        return self._answer(_by_document({info: str(info.pages) for info in self.meant}), 1.0, [], "")

    def mentions(self, phrase: str, by_file: bool) -> Answer:
        """An exact count over every sentence, in any inflected form."""
        counts, sources = dict[str, int](), list[Source]()
        for info in self.documents if by_file else self.meant:
            self.job.check()
            document = self.library.document(info.id)
            language = detect_language(" ".join(page.text[:500] for page in document.pages[:8]), self.language)
            wanted = stems(phrase, language)
            for block in document.blocks:
                for sentence in block.sentences:
                    printed = " ".join(
                        document.pages[span.page - 1].text[span.start : span.end] for span in sentence.spans
                    )
                    found = stems(printed, language)
                    count = sum(found[at : at + len(wanted)] == wanted for at in range(len(found))) if wanted else 0
                    if count and not (by_file and info.path in counts) and len(sources) < _MOST_SOURCES:
                        sources.append(self.library.source(info.id, [sentence], block.headings))
                    if count:
                        counts[info.path] = counts.get(info.path, 0) + count
        files = [info.file for info in self.documents if info.path in counts]
        text = f"{len(files)}: {', '.join(files)}".rstrip(": ") if by_file else str(sum(counts.values()))
        pages = sum(info.pages - info.unreadable_pages for info in (self.documents if by_file else self.meant))
        return self._answer(text, 1.0, sources, self._say("scanned", total=pages))

    def listing(self) -> Answer:
        wider = self.library.using(self.library.settings.changed(passages_kept=_LIST_PASSAGES), embed=False)
        evidence = gather_evidence(self.question, wider, self.history, self.only, _LIST_EVIDENCE)
        answer = Lookup(self.question, evidence, wider, self.history, "list").answer(self.model, self.job)
        total = sum(len(block.sentences) for info in self.meant for block in self.library.document(info.id).blocks)
        read = len(evidence.excerpts)
        return dataclasses.replace(
            answer, note=self._say("partial" if read < total else "complete", read=read, total=total)
        )

    def _answer(self, text: str, confidence: float, sources: Sequence[Source], note: str) -> Answer:
        return Answer(
            text or refusal(self.language), bool(text), confidence, tuple(sources), self.language, note.strip()
        )

    def _say(self, message: str, **figures: int) -> str:
        return (
            load_prompts("whole_documents")
            .get(self.language, load_prompts("whole_documents")["en"])[message]
            .format(**figures)
        )

    def _left_out(self, read: int) -> str:
        return self._say("some_documents", read=read, total=len(self.meant)) if read < len(self.meant) else ""


def _by_document(texts: dict[DocumentInfo, str]) -> str:
    return "\n".join(text if len(texts) == 1 else f"{info.file}: {text}" for info, text in texts.items())
