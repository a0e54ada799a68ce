import pytest

from tools.translation.checks import faults


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("Twelve children and 15 boxes.", "12 个孩子，15 个框。"),
        ("Thirteen billion boxes, or 20,000.", "130 亿个框，或 2 万个。"),
        ("Half a million, or two hundred and five.", "50 万，或 205。"),
        ("What are the precision and F1?", "精确率（`precision`）和 F1 是多少？"),
        (
            r"$\text{recall} = \frac{a}{b}$ is {value:.2f}.",
            r"$\text{召回率} = \frac{a}{b}$ 是 {value:.2f}。",
        ),
        ("**Predict.** See [this](a.md).", "**猜一猜**：见[这里](a.md)。"),
    ],
)
def test_a_faithful_translation_has_no_fault(english, chinese):
    assert list(faults(english, chinese)) == []


@pytest.mark.parametrize(
    ("english", "chinese", "fault"),
    [
        ("Hint {number}.", "提示 {n}。", "placeholders"),
        ("{value:.2f}", "{value}", "placeholders"),
        ("Run `ll.progress()`.", "运行 ll.progress()。", "code spans"),
        ("Run it.", "运行 `ll.进度()`。", "code spans"),
        ("[this](a.md)", "[这里](b.md)", "links"),
        ("It is 0.75.", "它是 0.57。", "numbers"),
        ("Twelve children.", "13 个孩子。", "numbers"),
        ("At 0.5 and 0.7.", "阈值为 0.5。", "numbers"),
        ("$a + b$", "$a - b$", "formulas"),
        ("| a | b |", "| 甲 |", "cells"),
        ("<summary>Show</summary>", "显示", "tags"),
        ("**Predict.** Which?", "**猜一猜。**哪个？", "**"),
        ("the **IoU** of", "称为**交并比（IoU）**的指标", "**"),
    ],
)
def test_each_kind_of_fault_is_found(english, chinese, fault):
    [found] = faults(english, chinese)
    assert fault in found
