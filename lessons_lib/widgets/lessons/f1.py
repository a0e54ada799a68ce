"""A point to drag among lines of equal F1, beside the arithmetic mean."""

from lessons_lib.drawing.curves import equal_f
from lessons_lib.drawing.shapes import Shape, rectangle
from lessons_lib.language import N_, _, sentences
from lessons_lib.metrics.rates import f_beta
from lessons_lib.tables import number
from lessons_lib.widgets.chart import Chart
from lessons_lib.widgets.controls import Slider, steps
from lessons_lib.widgets.handles import DragPoint
from lessons_lib.widgets.lessons.parts import cache_by_language
from lessons_lib.widgets.view import Panel, View, Working
from lessons_lib.widgets.widget import State, Widget

MODELS = {"A": (0.9, 0.5), "B": (0.7, 0.7)}  # precision, recall
_BETAS = [0.25, 0.4, 0.5, 0.6, 0.8, 1, 1.25, 1.5, 2, 3, 4]
_CHART = Chart((54, 40, 374, 360))


def f1_point(beta: float = 1) -> Widget:
    """Drag a model's recall and precision, and see its F-beta beside those of models A and B.

    >>> import lessons_lib as ll
    >>> values = ll.widgets.f1_point().at().values
    >>> values["F1 of A"], values["F1 of B"]
    ('0.643', '0.700')
    """
    handles = [DragPoint("point", N_("Your model's recall and precision"), "purple", 0.01, _CHART)]

    def view(state: State) -> View:
        (recall, precision), beta = state["point"], state["beta"]
        name, score = f"F{beta:g}", f_beta(precision, recall, beta)
        shapes = [_CHART.curve(*equal_f(score, beta), "purple")] if score > 0 else []
        shapes.append(_CHART.dot(recall, precision, "purple", radius=6))
        description = _("Lines of equal {f}, models A and B, and your model", f=name)
        panel = Panel(description, (390, 404), shapes, handles, _contours(beta))
        mean = f"({number(precision, 2)} + {number(recall, 2)}) / 2"
        working = [
            Working(N_("precision"), "", number(precision, 2)),
            Working(N_("recall"), "", number(recall, 2)),
            Working(N_("arithmetic mean"), mean, (precision + recall) / 2),
            _formula(name, precision, recall, beta),
        ]
        for model, rates in MODELS.items():
            label = _("{f} of {model}", f=name, model=model)
            working.append(_formula(f"{name} of {model}", *rates, beta)._replace(label=label))
        return View([panel], working, _sentence(name, score, beta))

    return Widget(
        "f1_point",
        {"point": [0.3, 0.8], "beta": beta},
        view,
        [Slider("beta", N_("Beta"), _BETAS, "{:g}")],
        hint=N_("Drag the ringed point. Slide beta to change how much recall counts."),
    )


def _formula(name: str, precision: float, recall: float, beta: float) -> Working:
    p, r = number(precision, 2), number(recall, 2)
    if precision == recall == 0:
        formula = ""
    elif beta == 1:
        formula = f"2 × {p} × {r} / ({p} + {r})"
    else:
        formula = f"(1 + {beta:g}²) × {p} × {r} / ({beta:g}² × {p} + {r})"
    return Working(name, formula, f_beta(precision, recall, beta))


def _sentence(name: str, score: float, beta: float) -> str:
    a, b = (f_beta(*rates, beta) for rates in MODELS.values())
    line = _("Every point on the thick line has your {f}.", f=name) if score else ""
    return sentences(_("{f} prefers model {model}.", f=name, model="A" if a > b else "B"), line)


@cache_by_language
def _contours(beta: float) -> list[Shape]:
    shapes = _CHART.axes(_("recall"), _("precision"), grid=False)
    shapes.append(_CHART.curve([0, 1], [0, 1], "muted", width=1.6, dash="dashed"))
    for level in steps(0.1, 0.9, 0.1):
        shapes.append(_CHART.curve(*equal_f(level, beta), "muted", width=1, opacity=0.6))
    for level in steps(0.1, 0.9, 0.1):  # each line crosses the diagonal at its own level
        x, y = _CHART.place([level, level])
        if (level, level) not in MODELS.values():
            shapes.append(rectangle((x - 13, y - 8, x + 13, y + 8), fill="paper"))
            shapes.append(
                _CHART.label(level, level, f"{level:g}", fill="muted", size=12, anchor="middle")
            )
    for (model, (precision, recall)), ink in zip(MODELS.items(), ("blue", "vermilion")):
        shapes.append(_CHART.dot(recall, precision, ink, radius=5))
        shapes.append(_CHART.label(recall, precision, model, (8, -8), fill=ink, size=15, bold=True))
    return shapes
