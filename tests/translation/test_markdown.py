from lessons_lib.language import with_comments
from tools.translation import asked_by
from tools.translation.markdown import translated

PAGE = """## A heading

One paragraph
of two lines.

```python
x = "# text"  # a comment

y = 2
```

$$a + b$$

</details>
"""


def test_words_are_translated_and_nothing_else():
    assert asked_by(lambda translate: translated(PAGE, translate)) == [
        "A heading",
        "One paragraph\nof two lines.",
        "a comment",
    ]
    assert translated(PAGE, str) == PAGE
    assert translated("> No.", str.upper) == "> NO."
    assert translated(PAGE, str.upper).startswith("## A HEADING\n\nONE")


def test_a_comment_of_several_lines_is_one_text():
    code = "def f():\n    # One\n    # sentence.\n    return 1"
    assert (
        with_comments(code, {"One\nsentence.": "一句。"}.get)
        == "def f():\n    # 一句。\n    return 1"
    )
