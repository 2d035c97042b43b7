"""A program as cards that can be edited."""

from dataclasses import replace

from PySide6.QtCore import Signal

from citewell.desktop.widgets.basics import Badge, Choice, Panel, column, icon_button, row
from citewell.desktop.widgets.stack import Stack
from citewell.desktop.widgets.text_box import TextBox
from citewell.engine.programs.program import EXECUTE_CODE, GENERATE_CODE, Program, Step
from citewell.resources.messages import tr


class StepCard(Panel):
    def __init__(self, editor: "ProgramEditor", number: int, step: Step) -> None:
        self.original = step
        self.tool = Choice(tr("Step {number}", number=number), {name: name for name in editor.step_names}, 16)
        self.tool.setEditable(True)
        self.tool.setCurrentText(step.tool)
        if field := self.tool.lineEdit():
            field.setCursorPosition(0)
        self.input = TextBox(tr("Input"), step.input, lines=(1, 4))
        self.output = TextBox(tr("The result; leave it empty to have it worked out"), step.output or "", lines=(1, 9))
        if step.calls(GENERATE_CODE) or step.calls(EXECUTE_CODE):
            self.output.use_code_font()
        self.output.setProperty("look", "result")
        controls = row(
            icon_button("run", tr("Run on from here"), lambda: editor.run_wanted.emit(number)),
            icon_button("add", tr("Add a step below"), lambda: editor.add_step(number + 1)),
            icon_button("delete", tr("Delete this step"), lambda: editor.delete_step(number)),
            gap=0,
        )
        heading = row(
            Badge(str(number), "bad" if step.failed else "accent"),
            self.tool,
            self.input,
            controls,
            gap=6,
            grow=self.input,
        )
        super().__init__(column(heading, self.output, gap=6, margin=10), "card")

    @property
    def step(self) -> Step:
        """A changed call is run again, unless the person wrote its result too."""
        before = self.original
        tool = " ".join(self.tool.currentText().replace("[", "").replace("]", "").split()) or before.tool
        step = Step(tool, self.input.text, before.output)
        if self.output.toPlainText() != (before.output or ""):
            return replace(step, output=self.output.toPlainText().rstrip() or None)
        return before if (tool, step.input) == (before.tool, before.input.strip()) else replace(step, output=None)


class ProgramEditor(Stack):
    run_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__(tr("Steps"))
        self.step_names: list[str] = []
        self._as_run = Program("")

    @property
    def program(self) -> Program:
        return replace(self._as_run, steps=tuple(card.step for card in self.items))

    def ready_to_run(self, last: int) -> Program:
        """The steps up to `last`. Results that follow a change are stale, unless the person wrote them."""
        steps, before = self.program.steps[:last], self._as_run.steps
        changed = next((n for n, step in enumerate(steps) if before[n : n + 1] != (step,)), len(steps))
        results = {step.output for step in before}
        later = [replace(step, output=None) if step.output in results else step for step in steps[changed:]]
        return replace(self._as_run, steps=(*steps[:changed], *later), answer=None)

    def show_program(self, program: Program) -> None:
        self._as_run = program
        self._show_steps(program)

    def _show_steps(self, program: Program) -> None:
        """Keeps the cards that are right already, so that a growing program does not flicker."""
        pairs = list(zip(self.items, program.steps, strict=False))
        self.trim(
            next((n for n, (card, step) in enumerate(pairs) if not card.original == card.step == step), len(pairs))
        )
        for number, step in list(enumerate(program.steps, 1))[len(self.items) :]:
            self.append(StepCard(self, number, step))

    def add_step(self, number: int) -> None:
        self._show_steps(self.program.with_new_step(number, Step(GENERATE_CODE)))
        self.items[number - 1].input.setFocus()

    def delete_step(self, number: int) -> None:
        self._show_steps(self.program.without_step(number))
