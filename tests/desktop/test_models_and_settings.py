from PySide6.QtCore import Qt
from support.desktop import cells, wait_until
from support.hub import hub, write_encoder, write_gguf  # noqa: F401

from citewell.desktop import theme
from citewell.engine.base.settings import DECLARATIONS, Settings
from citewell.models import catalogue, manage


def write_encoders(folder):
    for name in catalogue.default_encoders():
        write_encoder(folder / name, catalogue.find(name).kind)


def test_the_first_start_recommends_a_model_and_offers_the_next_when_refused(start, hub, home, tmp_path):  # noqa: F811
    model = catalogue.find("gemma-3-4b")
    hub.offer(model.name, write_gguf(tmp_path / "model.gguf").read_bytes())
    write_encoders(home / "models")
    user = start()
    assert "Llama 3.2 3B Instruct\nSize: 2.0 GB. Licence: Llama 3.2 Community License." in user.reads()
    user.choose("My documents are in", "Latviešu")
    assert not hub.requests
    user.click("Download 2.5 GB")
    assert model.title in user.notices and model.title in user.reads()
    user.click("Download 2.5 GB")
    assert user.window.current == "ask" and user.window.sidebar.model.text() == model.title


def test_the_first_start_takes_a_folder_and_the_samples(scripted, start, tmp_path):
    write_encoders(tmp_path)
    write_gguf(tmp_path / "mine.gguf")
    user = start()
    user.choose("My documents are in", "Latviešu")
    assert "Qwen3 4B" in user.reads()
    user.click("Try the samples")
    user.click("Cancel")
    user.click("Use a folder…")
    user.answer_file_dialog(tmp_path)
    assert user.window.current == "ask" and manage.is_ready() and "4 documents" in user.reads()


def test_the_samples_offer_the_one_download_and_go_on_by_themselves(scripted, start, hub, home, tmp_path):  # noqa: F811
    hub.offer("qwen3-4b", write_gguf(tmp_path / "model.gguf").read_bytes())
    write_encoders(home / "models")
    user = start()
    user.choose("My documents are in", "Latviešu")
    user.click("Try the samples")
    assert "One download is needed" in user.reads() and not hub.requests
    user.click("Download 2.5 GB")
    assert user.window.current == "ask" and "4 documents" in user.reads()


def test_a_question_asked_too_early_is_answered_after_the_download(scripted, start, hub, home, handbook):  # noqa: F811
    hub.offer("llama-3.2-3b", write_gguf(home / "model.gguf").read_bytes())
    write_encoders(home / "models")
    scripted.reply = lambda request: "26 days"
    user = start(handbook)
    user.go("Ask")
    user.type(user.view.question, "How many days of paid leave do employees get?", enter=True)
    user.click("Download 2.0 GB")
    assert "26 days" in user.view.conversation.exchanges[0].answer.text


def test_with_no_model_at_all_nothing_has_failed_and_passages_are_found(start, handbook):
    user = start(handbook)
    user.go("Documents")
    assert cells(user.view.table)[0][2] == "Keywords only"
    user.go("Search")
    user.type(user.view.query, "paid leave", enter=True)
    assert "26 days of paid leave" in user.reads() and "By keywords" in user.reads()
    wait_until(lambda: user.view.viewer.canvas.pictures)
    assert user.view.viewer.canvas.quote_found
    user.type(user.view.query, "zeppelin", enter=True)
    assert "Nothing matches." in user.reads()


def test_the_welcome_page_changes_the_language_at_once_and_the_model_with_it(start):
    user = start()
    user.choose("Language", "Latviešu")
    user.settle()
    assert "Laipni lūdzam" in user.reads() and "Qwen3 4B" in user.reads()


def test_a_dropped_model_is_installed_used_exported_and_removed(user, tmp_path):
    user.drop(write_gguf(tmp_path / "mine.gguf"))
    user.click("Use this model", within=user.window.notices)
    assert Settings.load().model == "mine" and cells(user.view.table)[-1][:2] == ["mine", "In use"]
    (tmp_path / "stick").mkdir()
    user.click("Export for an offline computer…")
    user.answer_file_dialog(tmp_path / "stick")
    assert (tmp_path / "stick" / "mine.gguf").exists()
    user.view.table.choose(lambda model: model.name == "mine")
    user.click("Remove…")
    user.click("Remove")
    assert Settings.load().model == "auto" and not any(model.installed for model in manage.list_models())


def test_a_refused_download_offers_the_next_model(user, hub, home, tmp_path):  # noqa: F811
    hub.offer("qwen3-4b", write_gguf(tmp_path / "model.gguf").read_bytes())
    write_encoders(home / "models")
    user.go("Models")
    user.view.table.choose(lambda model: model.name == "smollm3-3b")
    user.click("Download")
    user.click("Download", within=user.window.notices)
    assert user.window.workspace.models.in_use.name == "qwen3-4b"


def test_a_damaged_model_gives_its_cure(user, tmp_path):
    (tmp_path / "half.gguf").write_bytes(b"not a model")
    user.drop(tmp_path / "half.gguf")
    assert "half.gguf is not a GGUF model" in user.notices


def test_each_setting_is_explained_checked_and_saved(user):
    user.go("Settings")
    assert "Entailer" not in user.reads() and "Port" not in user.reads().splitlines()
    user.click("Advanced")
    assert all(declared.help in user.reads() for declared in DECLARATIONS.values())
    editors = user.view.editors
    editors["chunk_size"].setValue(400)
    user.choose("Prompt", "sentence")
    editors["chunk_overlap"].setValue(500)
    user.settle()
    assert Settings.load() == Settings(chunk_size=400, prompt="sentence")
    assert "must be less than" in user.notices and editors["chunk_overlap"].value() == Settings().chunk_overlap
    user.click("Restore defaults")
    assert Settings.load() == Settings() and editors["chunk_size"].value() == Settings().chunk_size


def test_damaged_settings_and_preferences_do_not_stop_the_start(ready, start, home):
    for name in ("settings.toml", "window.json", "queue.json"):
        (home / name).write_text("{ not this")
    user = start()
    assert user.window.current == "ask" and "settings.toml: is not a TOML file" in user.notices


def test_the_appearance_can_be_chosen(user):
    user.go("Settings")
    user.choose("Appearance", "Dark")
    assert user.window.grab().toImage().pixelColor(700, 30).name() == theme.DARK.window
    user.choose("Appearance", "As the system")
    assert theme.colours() is theme.LIGHT


def test_the_colours_follow_the_system(user, qapp, monkeypatch):
    hints = qapp.styleHints()
    monkeypatch.setattr(type(hints), "colorScheme", lambda self: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert user.window.grab().toImage().pixelColor(700, 30).name() == theme.DARK.window
