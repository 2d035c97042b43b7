"""A quick test of a newly loaded model, to catch a wrong template or damaged weights."""

from collections.abc import Callable

from citewell.models.interface import Generation, Prompt, Request
from citewell.models.paths import data_folder
from citewell.resources.messages import tr

_PROMPT = Prompt.of("The boat is green. The house is yellow.\nWhat colour is the house?", system="Answer briefly.")
SELF_CHECK = Request(_PROMPT, max_tokens=16)


def self_check(name: str, fingerprint: str, generate: Callable[[Request], Generation]) -> str:
    """A warning for the user, or nothing. A pass is remembered; a failure is reported on every load."""
    passed = data_folder() / "checked-models" / fingerprint
    if passed.exists():
        return ""
    reply = generate(SELF_CHECK).text
    if "yellow" not in reply.lower():
        return tr(
            "The model {name} failed its self-check: asked for the colour of a yellow house, it wrote "
            "{reply}. Its answers may be nonsense. Download it again or choose another model.",
            name=name,
            reply=repr(reply.strip()[:60]),
        )
    passed.parent.mkdir(parents=True, exist_ok=True)
    passed.touch()
    return ""
