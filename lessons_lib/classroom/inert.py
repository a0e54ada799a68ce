"""Taking all that a browser could run out of a graded notebook, which Formgrader shows as it is."""

import re
from html import escape
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output


def make_inert(notebook: NotebookNode, released: NotebookNode) -> None:
    """Leave only text and PNG pictures of what the student wrote and what their code showed."""
    unchanged = {cell.source for cell in released.cells if cell.cell_type == "markdown"}
    notebook.metadata.pop("widgets", None)
    for number, cell in enumerate(notebook.cells, 1):
        is_locked = cell.metadata.get("nbgrader", {}).get("locked")
        if cell.cell_type == "code":
            cell.outputs = [_inert(output) for output in cell.outputs]
            if not isinstance(cell.execution_count, int | None):
                cell.execution_count = number
        elif not (is_locked or cell.source in unchanged or "written" in cell.metadata):
            cell.metadata["written"] = cell.source
            # One line of escaped text is one block of HTML, in which Markdown means nothing.
            text = re.sub(r"[^\w &#;]", lambda sign: f"&#{ord(sign[0])};", escape(cell.source))
            cell.source = f'<pre style="white-space: pre-wrap">{text}</pre>'


def error_output(name: str, words: str) -> NotebookNode:
    """An error, which costs a graded cell its points."""
    return new_output("error", ename=name, evalue=words, traceback=[words])


def _inert(output: NotebookNode) -> NotebookNode:
    if output.output_type == "stream":
        name = "stderr" if output.name == "stderr" else "stdout"
        return new_output("stream", name=name, text=output.text)
    if output.output_type == "error":
        return output
    data = {"text/plain": str(output.data.get("text/plain", ""))}
    if re.fullmatch(r"[A-Za-z0-9+/=\s]+", png := str(output.data.get("image/png", ""))):
        data["image/png"] = png
    metadata: dict[str, Any] = {}
    if isinstance(facts := output.metadata.get("lessons"), dict):
        facts = _from_an_earlier_edition(data["text/plain"], facts) if "passed" in facts else facts
        metadata["lessons"] = {key: str(facts.get(key, "")) for key in ["status", "picture"]}
        mistakes = facts.get("mistakes")
        metadata["lessons"]["mistakes"] = [*map(str, mistakes)] if type(mistakes) is list else []
    return new_output(output.output_type, data=data, metadata=metadata)


def _from_an_earlier_edition(words: str, facts: dict[str, Any]) -> dict[str, Any]:
    """Editions 0.1 and 0.2 stored a verdict's status and mistakes only in these fixed words."""
    status = "not attempted" if words.startswith("Not attempted") else "failed"
    causes = words.partition("\nLikely cause: ")[2].partition(" Look at line ")[0]
    mistakes = re.split(r" There is (?:another|a second) mistake too\. ", causes) if causes else []
    return facts | {"status": "passed" if facts["passed"] else status, "mistakes": mistakes}
