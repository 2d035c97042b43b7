"""Passages beside their pages. It takes no language model, so it works from the first minute."""

from citewell.desktop.lane import Task
from citewell.desktop.public import api
from citewell.desktop.views.base import View
from citewell.desktop.widgets.basics import line_edit, row, split
from citewell.desktop.widgets.empty_state import EmptyState, Switch, no_documents
from citewell.desktop.widgets.page_viewer import PageViewer
from citewell.desktop.widgets.source_card import SourceCard
from citewell.desktop.widgets.stack import Stack
from citewell.engine.library.types import Source
from citewell.resources.messages import tr

_PASSAGES_SHOWN = 20


class SearchView(View):
    def build(self) -> None:
        self._task: Task | None = None
        self.query = line_edit(tr("Words or a question"))
        self.run = self.run_button(tr("Find"), self._search)
        self.query.returnPressed.connect(self.run.click)
        self.results, self.viewer = Stack(tr("Passages"), gap=6), PageViewer(self.workspace)
        self._hint = EmptyState("search", "", "")
        self._found = Switch(self._hint, split("search", (self.results, 48), (self.viewer, 52)))
        self._switch = Switch(no_documents(self.library), self._found)
        self.arrange(tr("Search"), "", [], row(self.query, self.run), self._switch)
        self.first_field = self.query
        self.library.changed.connect(self._show_state)
        self.library.switched.connect(self._start_afresh)
        self.workspace.models_changed.connect(self._show_state)
        self._start_afresh()

    @property
    def _by_keywords(self) -> bool:
        """The worker that holds the encoders may be busy fetching the models."""
        fetching = any(job.function == api.setup.set_up for job in self.workspace.queue.jobs)
        return fetching or not self.workspace.models.can_search

    def _start_afresh(self) -> None:
        self._abandon()
        self._say(tr("Find passages in your documents"), tr("Each one opens its page. No language model is needed."))
        self._show_state()

    def _show_state(self) -> None:
        how = tr("By keywords, until the models are downloaded") if self._by_keywords else ""
        self.subtitle.setText("  ·  ".join(filter(None, [self.library.summary, how])))
        self.run.setEnabled(bool(self.library.readable))
        self._switch.fill(bool(self.library.readable) or self.library.is_reading)

    def _say(self, title: str, text: str = "") -> None:
        self._hint.show_next_step(title, text)
        self._found.fill(False)

    def _abandon(self) -> None:
        if self._task:
            self._task.abandon()

    def _search(self) -> None:
        if not (query := self.query.text().strip()):
            return
        self._abandon()
        self._say(tr("Looking…"))
        workspace, library, settings = self.workspace, self.library.name, self.workspace.settings
        find = api.libraries.passages
        if self._by_keywords and not workspace.passwords:  # Only the models' worker holds protected text.
            settings = settings.changed(keyword_weight=1, reranker="none")
            self._task = workspace.call(find, library=library, query=query, top=_PASSAGES_SHOWN, settings=settings)
        else:
            self._task = workspace.interrupt(find, library=library, query=query, top=_PASSAGES_SHOWN, settings=settings)
        self._task.succeeded.connect(self._show_passages)
        self._task.failed.connect(self._start_afresh)

    def _show_passages(self, sources: list[Source]) -> None:
        if not sources:
            self._say(tr("Nothing matches."), tr("Try other words, or fewer."))
            return
        self.results.trim()
        self.results.fill(SourceCard(source, self.viewer.show_source) for source in sources)
        self.viewer.show_source(sources[0])
        self._found.fill()
