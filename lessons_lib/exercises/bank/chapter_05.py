"""Chapter 5: F1 and its relatives."""

from typing import Any

import numpy as np

from ...metrics.rates import f1, f_beta
from .. import parts
from ..base import Mistake
from ..functions import Function
from ..questions import Construction, Prediction
from ..variants import Generator

_RATES = parts.numbers((2,), "[precision, recall], each from 0 to 1", lambda x: (x >= 0) & (x <= 1))


def _random_rates(rng: np.random.Generator) -> tuple[Any, ...]:
    return *(rng.integers(1, 21, 2) / 20).tolist(), float(rng.choice([0.5, 1, 2, 3]))


BY_HAND = Generator(
    name="f1_by_hand",
    title="One number for the night drive",
    difficulty="warm-up",
    section="F1 from the counts",
    book={"tp": 18, "fp": 2, "fn": 27},
    numbers=lambda draw: {
        "tp": draw.whole(6, 45),
        "fp": draw.whole(2, 30),
        "fn": draw.whole(2, 30),
    },
    prompt="""On a night drive, a detector finds {tp} pedestrians, misses {fn} and raises {fp}
        false alarms. What is its F1?""",
    code="answer = 2 * tp / (2 * tp + fp + fn)",
    hints=["You can go through precision and recall, or straight from the three counts."],
    working=[
        "F1 = 2 TP / (2 TP + FP + FN), with TP = {tp}, FP = {fp} and FN = {fn}.",
        "F1 = 2 × {tp} / (2 × {tp} + {fp} + {fn}) {answer:=}.",
    ],
    remark="""Precision is 0.9 and recall is 0.4, and F1 lies nearer to the worse of them than their
        ordinary mean, 0.65, does.""",
    mistakes={
        "That is the arithmetic mean of precision and recall. F1 is a harsher kind of mean.": {
            "2 * tp / (2 * tp + fp + fn)": "(tp / (tp + fp) + tp / (tp + fn)) / 2"
        },
        "That is TP / (TP + FP + FN), a Jaccard index. F1 is to it as Dice is to Jaccard.": {
            "2 * ": ""
        },
        "That is half of F1. Try your formula on precision 1 and recall 1.": {"= 2 * ": "= "},
        "That is the precision alone. F1 needs the recall too.": {"+ fn)": "+ fp)"},
        "That is the recall alone. F1 needs the precision too.": {"+ fp +": "+ fn +"},
        "You take the number of misses for the number of all the pedestrians.": {
            "fp + fn)": "fp + (fn - tp if fn > tp else fn))"
        },
        "That is the geometric mean. F1 is the harmonic one.": {
            "2 * tp / (2 * tp + fp + fn)": "tp / ((tp + fp) * (tp + fn)) ** 0.5"
        },
    },
    fewest=6,
)

EFFORT = Prediction(
    name="where_to_improve",
    title="Where to spend the week",
    difficulty="warm-up",
    prompt="""
        Your cyclist detector has precision 0.8 and recall 0.3. A week's work can buy one of three
        improvements. Without computing, predict which raises F1 the most.
    """,
    options={
        "Precision up by 0.2, to a perfect 1.": "That would win under an arithmetic mean, as it is "
        "the largest gain. Which of its two numbers does a harmonic mean stay close to?",
        "Recall up by 0.1, to 0.4.": None,
        "Both up by 0.05.": "Half of that effort goes to the rate that is already good. Is a gain "
        "there worth as much as a gain in the other?",
    },
    hints=[
        "The harmonic mean averages the reciprocals: here 1.25 and 3.33.",
        "Which change takes the most off the sum of those two reciprocals?",
    ],
    code="""
        f1s = {"a": ll.f1(1.0, 0.3), "b": ll.f1(0.8, 0.4), "c": ll.f1(0.85, 0.35)}
        assert [round(value, 2) for value in f1s.values()] == [0.46, 0.53, 0.50]
        answer = max(f1s, key=f1s.get)
    """,
    explanation="""
        F1 starts at 0.44. Perfect precision brings it only to 0.46, while half as large a gain in
        recall brings it to 0.53. The weaker rate holds F1 down, so that is the one to work on.
    """,
)

F_BETA_BY_HAND = Generator(
    name="f_beta",
    title="When one mistake is worse",
    section="When one mistake is worse",
    numbers=lambda draw: {
        "p": draw.whole(4, 19) / 20,
        "r": draw.whole(4, 19) / 20,
        "beta": draw.one(0.5, 2, 3),
    },
    prompt="A detector has precision {p} and recall {r}. What is its F-beta, for β = {beta}?",
    code="""
        weight = beta**2
        answer = (1 + weight) * p * r / (weight * p + r)""",
    hints=["F-beta is a weighted harmonic mean. A β above 1 pulls it towards the recall."],
    working=[
        "F-beta = (1 + β²) × P × R / (β² × P + R), and β² = {weight}.",
        "F-beta = (1 + {weight}) × {p} × {r} / ({weight} × {p} + {r}) {answer:=}.",
    ],
    mistakes={
        "You use β where its square belongs.": {"beta**2": "beta"},
        "You weight the wrong rate. A large β should favour recall.": {
            "weight * p + r": "p + weight * r"
        },
        "That is F1, which gives both rates the same weight.": {"beta**2": "1"},
    },
)

F_BETA = Function(
    name="f_beta",
    title="Write F-beta",
    difficulty="medium",
    prompt=r"""
        Write `f_beta(precision, recall, beta)`. It is the harmonic mean of the two rates, with
        weight 1 on precision and weight $\beta^2$ on recall. Return 0 if either rate is 0.
    """,
    hints=[
        r"A weighted harmonic mean is $\frac{w_1 + w_2}{w_1 / x_1 + w_2 / x_2}$.",
        r"Multiply top and bottom by $PR$. In the bottom, $\beta^2$ then stands beside $P$.",
    ],
    code="""
        def f_beta(precision, recall, beta):
            if precision == 0 or recall == 0:
                return 0.0
            weight = beta**2
            return (1 + weight) / (1 / precision + weight / recall)
    """,
    explanation=r"""
        This form shows the weight sitting on recall. Multiplied out, it is the usual
        $\frac{(1 + \beta^2) P R}{\beta^2 P + R}$, where the weight seems to have changed sides. To
        check either, make $\beta$ huge: the result should come close to recall.
    """,
    cases=[(0.9, 0.3, 2), (0.9, 0.3, 1), (0.5, 0.5, 3), (0.0, 0.0, 1), (0.7, 0.0, 2)],
    random=_random_rates,
    mistakes=[
        Mistake(
            "Your weight favours precision. As beta grows, which rate should the result approach?",
            {"1 / precision + weight / recall": "weight / precision + 1 / recall"},
        ),
        Mistake("You weight by beta, where the definition has its square.", {"beta**2": "beta"}),
        Mistake(
            "That is a weighted arithmetic mean. A harmonic mean averages the reciprocals.",
            {
                "(1 + weight) / (1 / precision + weight / recall)": "(precision + weight * recall)"
                " / (1 + weight)"
            },
        ),
        Mistake(
            "Nothing makes up for your weights, so two perfect rates do not give 1. What do the "
            "weights sum to?",
            {"(1 + weight)": "1"},
        ),
        Mistake(
            "The 2 on top belongs to F1, whose weights are 1 and 1. What do these weights sum to?",
            {"(1 + weight)": "2"},
        ),
        Mistake(
            "Both rates are 0, and you divide by 0. What does the exercise ask for then?",
            {"return 0.0": "return 0.0 / (precision + recall)"},
        ),
        Mistake(
            "A rate is 0 here, and 0 has no reciprocal. What does the exercise ask for then?",
            {"precision == 0 or recall == 0": "False"},
        ),
    ],
    generator=F_BETA_BY_HAND,
)

AVERAGES = Generator(
    name="micro_and_macro",
    title="Many cars, few cyclists",
    section="Many classes: micro and macro",
    book={"car": [90, 10, 10], "cyclist": [2, 0, 16]},
    numbers=lambda draw: {
        "car": [5 * draw.whole(6, 18), *draw.wholes(2, 20, 2)],
        "cyclist": draw.wholes(1, 12, 3),
    },
    suitable=lambda v: all((2 * tp + fp + fn) % 5 == 0 for tp, fp, fn in (v.car, v.cyclist)),
    prompt="""Find the micro F1 and the macro F1 of this simulated detector.

        | Class | TP | FP | FN |
        | car | {car:|} |
        | cyclist | {cyclist:|} |""",
    code="""
        pooled = [a + b for a, b in zip(car, cyclist)]
        micro, *each = [2 * tp / (2 * tp + fp + fn) for tp, fp, fn in (pooled, car, cyclist)]
        macro = sum(each) / 2
        answer = {"micro": micro, "macro": macro}""",
    hints=[
        "One of them adds up the counts and then takes F1. The other takes F1 and then averages.",
        "Macro gives each class one vote. The two classes' F1 are {each:and}.",
    ],
    working=[
        "Pooled over the classes, TP, FP and FN are {pooled:and}.",
        "Micro F1 = 2 × {pooled[0]} / (2 × {pooled:+}) {micro:=}.",
        "Car: 2 × {car[0]} / (2 × {car:+}) {each[0]:=}. "
        "Cyclist: 2 × {cyclist[0]} / (2 × {cyclist:+}) {each[1]:=}.",
        "Macro F1 = ({each:+}) / 2 {macro:=}.",
    ],
    remark="Only macro F1 shows that 16 of 18 cyclists were missed.",
    mistakes={
        "The two are swapped. Which adds up the counts first, and which averages F1s?": {
            'micro, "macro": macro': 'macro, "macro": micro'
        },
        "You average precision and recall over the classes, and then take F1. Macro F1 takes "
        "each class's F1 first.": {
            "sum(each) / 2": "ll.f1(*[sum(c[0] / (c[0] + c[i]) for c in (car, cyclist)) / 2 "
            "for i in (1, 2)])"
        },
        "You weight each class's F1 by its number of objects. In macro F1 a rare class counts "
        "as much as a common one.": {
            "sum(each) / 2": "np.average(each, weights=[c[0] + c[2] for c in (car, cyclist)])"
        },
        "Your macro F1 adds the classes' F1 values. It is their mean.": {"each) / 2": "each)"},
        "You use TP / (TP + FP + FN). In F1 each TP counts twice.": {"2 * ": ""},
    },
)

TWO_WINNERS = Construction(
    name="two_winners",
    title="Two judges, two winners",
    difficulty="medium",
    prompt="""
        The parking team ranks detectors by $F_1$, and the braking team by $F_2$. Give
        `[precision, recall]` for two detectors so that `a` wins on $F_1$ and `b` wins on $F_2$,
        each by at least 0.05.
    """,
    parts={"a": _RATES, "b": _RATES},
    hints=[
        "$F_2$ leans towards recall. Which detector must have the higher recall?",
        "When precision equals recall, every F-beta is that same number. Make `a` like that.",
    ],
    code="""
        answer = {"a": [0.7, 0.7], "b": [0.45, 1.0]}
    """,
    explanation=r"""
        `a` scores 0.70 with any $\beta$. `b` finds everybody, at the price of many false alarms:
        its $F_1$ is 0.62 and its $F_2$ is 0.80. Neither team is wrong. Choosing $\beta$ is choosing
        what a miss costs.
    """,
    measure=lambda a, b: {"f1": [f1(*a), f1(*b)], "f2": [f_beta(p, r, 2) for p, r in (a, b)]},
    report="F1 is {f1[0]:.3f} for a and {f1[1]:.3f} for b. F2 is {f2[0]:.3f} for a and "
    "{f2[1]:.3f} for b.",
    mistakes=[
        Mistake(
            "`b` has no more recall than `a`. Which rate does F2 care about more?",
            {"[0.45, 1.0]": "[1.0, 0.45]"},
            when=lambda facts: facts["b"][1] <= facts["a"][1],
        ),
        Mistake(
            "`a` does not lead on F1 by 0.05. `b` must pay more for its recall.",
            {"0.45": "0.6"},
            when=lambda facts: facts["f1"][0] - facts["f1"][1] < 0.05 - 1e-9,
        ),
        Mistake(
            "`b` does not lead on F2 by 0.05. Its gain in recall does not cover its loss "
            "in precision.",
            {"0.45": "0.3"},
            when=lambda facts: facts["f2"][1] - facts["f2"][0] < 0.05 - 1e-9,
        ),
    ],
)

EXERCISES = [BY_HAND, EFFORT, F_BETA, AVERAGES, TWO_WINNERS]
