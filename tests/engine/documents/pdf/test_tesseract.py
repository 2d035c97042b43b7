import shutil

import pymupdf
import pytest
from PIL import Image

from citewell.engine.documents.pdf import tesseract


@pytest.mark.skipif(not tesseract.data_folder(), reason="needs Tesseract's data")
def test_the_data_may_lie_under_a_latvian_name(tmp_path, monkeypatch):
    (folder := tmp_path / "Bērziņš").mkdir()
    shutil.copy(tesseract.data_folder() / "eng.traineddata", folder)
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))
    monkeypatch.setattr(tesseract, "SYSTEM_FOLDERS", ())
    with pymupdf.open() as pdf:
        pdf.new_page(width=200, height=60).insert_text((20, 35), "Harbour dues", fontsize=18)
        pixels = pdf[0].get_pixmap(dpi=216)
    picture = Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)
    assert [word[4] for word in tesseract.read_words(picture, 3, find_columns=False)] == ["Harbour", "dues"]
