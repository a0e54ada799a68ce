"""A student's feedback page: only text, and pictures that cannot run scripts."""

from base64 import b64encode
from typing import Any

from nbformat import NotebookNode

from ..language import in_language
from .hand_outs import language_of
from .pages import render


def feedback_page(
    cells: list[NotebookNode], entry: Any, given: NotebookNode, **values: Any
) -> bytes:
    """The page for a notebook as it ran and its gradebook `entry`, in the language of `given`."""
    grades = {grade.name: grade for grade in entry.grades}
    comments = {comment.name: comment.manual_comment for comment in entry.comments}
    headings = {role_of(cell).get("grade_id"): heading_of(cell) for cell in given.cells}
    shown = [
        _shown(cell, grades, comments) | {"heading": headings.get(role_of(cell).get("grade_id"))}
        for cell in cells
        if not cell.metadata.get("background")
    ]
    with in_language(language_of(given)):
        page = render("feedback.html", cells=shown, out_of=entry.max_score, **values)
    return page.encode(errors="replace")


def role_of(cell: NotebookNode) -> dict[str, Any]:
    """What nbgrader knows about a cell."""
    return cell.metadata.get("nbgrader", {})


def heading_of(cell: NotebookNode) -> str:
    """The heading, if this cell sets a question."""
    is_question = role_of(cell).get("locked") and cell.cell_type == "markdown"
    has_heading = is_question and cell.source.startswith("##")
    return cell.source.splitlines()[0].lstrip("# ") if has_heading else ""


def verdicts_of(cell: NotebookNode) -> list[NotebookNode]:
    """The outputs of a graded cell that come from the checker."""
    outputs = cell.get("outputs", []) if role_of(cell).get("grade") else []
    return [output for output in outputs if "lessons" in output.get("metadata", {})]


def _shown(cell: NotebookNode, grades: dict[str, Any], comments: dict[str, Any]) -> dict[str, Any]:
    name = role_of(cell).get("grade_id", "")
    is_students = not role_of(cell).get("locked") and cell.get("id") != "imports"
    messages, picture = [], ""
    for output in verdicts_of(cell):
        messages.append(output.data["text/plain"])
        svg = output.metadata.lessons.picture
        if svg and "xmlns=" not in svg:
            svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        picture = b64encode(svg.encode(errors="replace")).decode()
    for output in cell.get("outputs", []):
        if output.output_type == "error" and output.ename != "NoMarks":
            kind = "" if output.ename == "LeftOut" else f"{output.ename}: "
            messages.append(f"{kind}{output.evalue}"[:2000])
    return {
        "source": cell.metadata.get("written", cell.source).strip() if is_students else "",
        "grade": grades.get(name),
        "comment": comments.get(name),
        "picture": picture,
        "messages": messages,
    }
