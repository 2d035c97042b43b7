"""What Word's form fields and content controls show."""

from citewell.engine.documents.formats import forms
from citewell.engine.documents.formats.package import Element, attribute, child, whole_number
from citewell.engine.documents.formats.word_styles import is_on, value

_FILLED_IN = ("text", "dropDownList", "comboBox", "date")


def legacy_field(settings: Element) -> tuple[str, bool]:
    """What opens the field, and whether that is all of it. A tick or a choice is stored here, and not as text."""
    if (tick := child(settings, "checkBox")) is not None:
        return forms.box(is_on(tick, "default" if child(tick, "checked") is None else "checked")), True
    if (choices := child(settings, "ddList")) is not None:
        chosen = whole_number(value(choices, "result") or value(choices, "default"), 0)
        entries = [attribute(entry, "val") for entry in choices.iterfind("{*}listEntry")]
        return forms.field() + ("".join(entries[chosen : chosen + 1]).strip() or forms.NOT_FILLED), True
    return forms.field(), False


def control(settings: Element) -> tuple[str, bool]:
    """As `legacy_field`. A prompt such as "Click here" is no value."""
    if (tick := child(settings, "checkbox")) is not None:
        return forms.box(is_on(tick, "checked")), True
    name = value(settings, "alias") if child(settings, "dataBinding") is None else ""
    if is_on(settings, "showingPlcHdr"):
        return forms.field(name) + forms.NOT_FILLED, True
    is_field = name or any(child(settings, kind) is not None for kind in _FILLED_IN)
    return forms.field(name) if is_field else "", False
