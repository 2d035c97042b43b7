"""Says, above every view, that passages leave this computer."""

from citewell.desktop.widgets.basics import Label, Panel, button, row
from citewell.desktop.workspace import Workspace
from citewell.resources.messages import tr


class ServerBanner(Panel):
    """It cannot be closed: it stays for as long as the settings name a model on another computer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.text = workspace, Label(wrap=True)
        models = button(tr("Open Models"), lambda: workspace.view_wanted.emit("models"), "link")
        notice = Panel(row(self.text, models, grow=self.text), "notice")
        notice.setProperty("tone", "warn")
        notice.setContentsMargins(12, 3, 6, 3)
        super().__init__(row(notice))
        self.setContentsMargins(20, 8, 20, 0)
        workspace.models_changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        hosts = ", ".join(self._workspace.models.other_hosts)
        self.text.setText(tr("Your questions and passages of your documents are sent to {hosts}.", hosts=hosts))
        self.setVisible(bool(hosts))
