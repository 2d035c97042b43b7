"""The PDF report's text, as the HTML that PyMuPDF's Story lays out."""

import html
import textwrap
from collections.abc import Mapping

from citewell.engine.scorecards.colours import heat_colour
from citewell.engine.scorecards.types import CompanyCard, Finding, HeatMap, Row, Scorecard
from citewell.engine.scorecards.wording import citation, remarks, review_words, shown_score, sureness, verdict_counts
from citewell.engine.spreadsheets.text import cell_text
from citewell.resources.messages import later, tr

_COMPANIES_ACROSS = 5
_LINES_DOWN = 22
_FIGURES = later("The score is the mean of each question's score / ideal. Points share is points / (questions × 3).")


def report_parts(scorecard: Scorecard) -> list[str]:
    """Pieces of HTML, each of which starts a page."""
    return [_overview(scorecard), *_heat_maps(scorecard), *(_company(card) for _, card in scorecard.ranking())]


def _safe(text: str) -> str:
    return html.escape(cell_text(text))


def _shaded(ratio: float | None, text: str = "") -> str:
    if ratio is None:
        return "<td></td>"
    return f'<td style="background-color:{heat_colour(ratio)}">{text or f"{ratio:.2f}"}</td>'


def _table(header: list[str], lines: list[str]) -> str:
    names = "".join(f"<th>{_safe(name)}</th>" for name in header)
    return f"<table><tr>{names}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _overview(scorecard: Scorecard) -> str:
    lines = [
        f"<td>{rank}</td><td>{_safe(card.name)}</td>{_shaded(card.score, shown_score(card.score))}"
        f"<td>{tr(card.band)}</td><td>{card.points_share:.2f}</td><td>{verdict_counts(card)}</td>"
        for rank, card in scorecard.ranking()
    ]
    notes = [*remarks(scorecard), tr(_FIGURES), *scorecard.notices]
    if scorecard.settings:
        notes.append(
            tr("Answered by the language model {model}; check what matters.", model=scorecard.settings["model"])
        )
    sections = scorecard.heat_map("section")
    return (
        f"<h1>{_safe(tr('Scorecard: {title}', title=scorecard.title))}</h1>"
        + _table([tr("Rank"), tr("Company"), tr("Score"), tr("Band"), tr("Points share"), tr("Answers")], lines)
        + "".join(_heat_tables(sections, tr("Section"), {}) if len(sections.columns) > 1 else ())
        + "".join(f'<p class="aside">{_safe(note)}</p>' for note in notes)
    )


def _heat_tables(heat: HeatMap, title: str, labels: Mapping[str, str]) -> list[str]:
    """Cut into tables that fit a page, so that each has its header."""
    tables = []
    for left in range(0, len(heat.companies), _COMPANIES_ACROSS):
        across = slice(left, left + _COMPANIES_ACROSS)
        lines = [
            f"<td>{_safe(labels.get(name, name))}</td>" + "".join(_shaded(each[index]) for each in heat.ratios[across])
            for index, name in enumerate(heat.columns)
        ]
        header = [title, *heat.companies[across]]
        tables += [_table(header, lines[top : top + _LINES_DOWN]) for top in range(0, len(lines), _LINES_DOWN)]
    return tables


def _heat_maps(scorecard: Scorecard) -> list[str]:
    if len(scorecard.companies) < 2:
        return []
    labels = {
        row.code: textwrap.shorten(f"{row.code} {row.main.question.text}", 64, placeholder="…")
        for row in scorecard.rows
    }
    return [f"<h1>{tr('Heat map')}</h1>{table}" for table in _heat_tables(scorecard.heat_map(), tr("Question"), labels)]


def _company(card: CompanyCard) -> str:
    parts = [
        f"<h1>{_safe(card.name)}: {shown_score(card.score)}, {tr(card.band)}</h1>",
        f'<p class="aside">{verdict_counts(card)}. {_safe(", ".join(card.documents))}</p>',
    ]
    section, scores = "", card.sections()
    for row in card.rows:
        if row.main.question.section != section:
            section = row.main.question.section
            parts.append(f"<h2>{_safe(section)} ({scores[section]:.2f})</h2>")
        parts += [_heading(row), _finding(row.main)]
        for finding in row.variations:
            label = tr("Variation, drafted by the model") if finding.question.drafted else tr("Variation")
            parts += [f'<p class="variation">{label}: {_safe(finding.question.text)}</p>', _finding(finding)]
    return "".join(parts)


def _heading(row: Row) -> str:
    badge = f'<span style="background-color:{heat_colour(row.ratio)}">&nbsp;{row.score}/{row.ideal}&nbsp;</span>'
    return f"<h3>{badge} {_safe(row.code)} {_safe(row.main.question.text)}</h3>"


def _finding(finding: Finding) -> str:
    answer, quotes = finding.answer.text, [" ".join(source.quote.split()) for source in finding.answer.sources]
    if finding.verdict in ("YES", "NO") and quotes and quotes[0] in " ".join(answer.split()):
        answer = finding.verdict  # The rest of it is the quote below.
    doubt = f"{sureness(finding)}." * finding.doubtful
    parts = [f'<p>{_safe(answer)} <span class="aside">{doubt} {_safe(finding.answer.note)}</span></p>']
    for quote, source in zip(quotes, finding.answer.sources, strict=True):
        parts.append(f'<p class="quote">“{_safe(quote)}” <span class="aside">{_safe(citation(source))}</span></p>')
    if finding.review:
        parts.append(f'<p class="review">{_safe(review_words(finding))}</p>')
    if other := finding.comparison:
        stance = tr("The human answer agrees") if other.agrees else tr("The human answer differs")
        parts.append(f'<p class="review">{stance} ({other.similarity:.2f}): {_safe(other.human_answer)}</p>')
    return "".join(parts)
