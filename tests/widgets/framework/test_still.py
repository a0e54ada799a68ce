from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import lessons_lib as ll
from lessons_lib.language import in_language
from lessons_lib.plots import style
from lessons_lib.widgets.framework.still import wrapped
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import Widget


def test_the_still_picture_has_the_photograph_and_literal_text():
    photograph = BytesIO()
    Image.new("RGB", (4, 2), (200, 0, 0)).save(photograph, "png")
    uri = "data:image/png;base64," + b64encode(photograph.getvalue()).decode()
    view = View([Panel("Red", (200, 100), [], image=uri)], [Working(r"$\bad{$", "", "1")])
    data, _ = Widget("photograph", {}, lambda _: view)._repr_mimebundle_()
    pixels = np.asarray(Image.open(BytesIO(b64decode(data["image/png"]))).convert("RGB"))
    assert pixels[50, 100].tolist() == [200, 0, 0]
    assert pixels[50, 300].tolist() == [255, 255, 255]


@pytest.mark.parametrize("letters", range(12, 30))
def test_text_without_spaces_wraps_and_keeps_punctuation_with_its_words(letters):
    words = "点击“下一步”，预测框（0.95）与目标重叠，记为 TP。还有 IoU、AP：都不变。"
    rows = wrapped(words, letters)
    assert "".join(rows).replace(" ", "") == words.replace(" ", "")
    assert all(len(row.encode("gbk")) <= letters + 2 for row in rows)  # a quotation mark is narrow
    assert not any(row[0] in "，。、：）”" or row[-1] in "（“" for row in rows)


def still(widget, language):
    with in_language(language):
        data, _ = widget._repr_mimebundle_()
    return data


@pytest.mark.filterwarnings("error")
def test_with_a_chinese_font_the_picture_is_chinese_and_the_text_english():
    if not style._installed_cjk_font():
        pytest.skip("There is no Chinese font")
    english, chinese = (still(ll.widgets.two_boxes(), language) for language in ("en", "zh"))
    assert chinese["image/png"] != english["image/png"]
    assert chinese["text/plain"] == english["text/plain"]


@pytest.mark.filterwarnings("error")
def test_without_a_chinese_font_the_picture_is_english_and_no_glyph_is_missing(monkeypatch):
    monkeypatch.setattr(style, "_installed_cjk_font", list)
    with in_language("zh"):
        widget = ll.widgets.score_slider()
    assert still(widget, "zh") == still(ll.widgets.score_slider(), "en")
    truth, detections = (
        ll.Truth([[0, 0, 9, 9]], ["汽车"], [1]),
        ll.Detections([[0, 0, 9, 9]], [1], ["汽车"], [1]),
    )
    assert still(ll.widgets.image_browser(truth, detections), "zh")["image/png"]
