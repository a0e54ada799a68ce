"""Chapter 13: from loops to arrays."""

import numpy as np

from ..base import Mistake
from ..functions import Bug, Function
from ..questions import Prediction
from ..variants import Generator


def _random_candidate_pairs(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Some of the pairs of three detections and three objects, each detection's best first."""
    d, g = np.divmod(rng.permutation(9)[: rng.integers(2, 8)], 3)
    passes = 2 ** rng.integers(1, 5, len(d)) - 1
    order = np.lexsort((-passes, d))
    return d[order], g[order], passes[order]


def _random_groups(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    lefts = rng.integers(0, 12, rng.integers(1, 4))
    return rng.integers(0, 16, rng.integers(1, 8)), lefts, lefts + rng.integers(1, 7, len(lefts))


BITS = Generator(
    name="bits_by_hand",
    title="Three pairs, in bits",
    difficulty="warm-up",
    section="4. A bit for each threshold",
    book={"thresholds": [0.5, 0.6, 0.7, 0.8], "ious": [0.65, 0.55, 0.85]},
    numbers=lambda draw: {
        "thresholds": [n / 100 for n in range(50, 85, 5)],
        "ious": draw.shuffled(n / 100 for n in range(52, 85, 5))[:3],
    },
    prompt="""The thresholds are {thresholds:and}, and their bits are worth {bits:and}. Three
        detections each form a candidate pair with one cyclist. In order of falling score, their
        IoUs are {ious:and}. For each pair, give the integer whose bits say at which thresholds it
        is accepted. For example, {thresholds[0]} and {thresholds[2]} would be 1 + 4 = 5, or
        `0b0101`.""",
    code="""
        bits = [2**k for k in range(len(thresholds))]
        passes = [sum(bit for bit, t in zip(bits, thresholds) if iou >= t) for iou in ious]
        first = passes[0]
        second = passes[1] & ~first
        third = passes[2] & ~(first | second)
        answer = {"first": first, "second": second, "third": third}""",
    hints=[
        "First write down the thresholds that each pair passes.",
        "A pair is accepted in `passes & ~taken`. Then `taken` gains those bits.",
    ],
    working=[
        "The bits of the thresholds that each pair passes add up to {passes:and}.",
        "Without the bits that earlier pairs took, that leaves {first}, {second} and {third}.",
    ],
    remark="""The second passes only 0.5, where the cyclist is taken. The third gets what is left,
        0.7 and 0.8. One box can be a duplicate at a loose threshold and a hit at a strict one.""",
    mistakes={
        "Those are the thresholds that each pair passes. At which is the cyclist still free?": {
            " & ~first": "",
            " & ~(first | second)": "",
        },
        "You let the first pair take the cyclist at every threshold. Does it pass them all?": {
            "& ~": "& 0 & ~"
        },
        "Those are the right bits, but Python reads them as decimal. Put `0b` in front.": {
            ": third}": ': third}\nanswer = {pair: int(f"{n:b}") for pair, n in answer.items()}'
        },
        "You let the best IoU win everywhere. Which detection chooses first?": {
            "iou >= t": "max(ious) == iou >= t"
        },
    },
    places=None,
)

ROUNDS = Prediction(
    name="how_many_rounds",
    title="A hundred copies",
    difficulty="warm-up",
    prompt="""
        A test set of 50 images needs 8 rounds of matching. You make a larger one from a hundred
        copies of each image, every copy with an id of its own. How many rounds does that need?
    """,
    options={
        "800: there are a hundred times as many pairs.": "There are, but they are in new groups. "
        "How many groups does one round serve?",
        "About 15: a few more, as with sorting.": "New streets might bring a busier group. Can a "
        "copy be busier than its original?",
        "8, as before.": None,
        "1: the copies are all alike.": "The code does not know that they are alike. And within a "
        "group, can the second pair be settled before the first?",
    },
    hints=[
        "Round $r$ settles the $r$-th pair of every group.",
        "The rounds end when the group with the most pairs has run out.",
    ],
    code="""
        pairs_per_group = np.array([3, 8, 1, 5])
        assert np.tile(pairs_per_group, 100).max() == 8
        answer = "c"
    """,
    explanation="""
        The busiest group sets the number of rounds, and copying makes no group busier. Each round
        works on arrays a hundred times as long, which is what NumPy is good at. The hard case is
        one huge image, where the rounds are many and short.
    """,
)

TURNS = Function(
    name="turns",
    title="Whose turn?",
    difficulty="medium",
    prompt="""
        Write `turns(groups)`. It gets the group of each candidate pair, sorted, and returns each
        pair's turn within its group, counted from 0. So `[4, 4, 4, 9, 9]` gives `[0, 1, 2, 0, 1]`.
        There is at least one pair. A loop passes, but try to do without: one call of
        `np.searchsorted` is enough.
    """,
    hints=[
        "A pair's turn is its position, less the position at which its group begins.",
        "`np.searchsorted(groups, 9)` is the position of the first 9. It takes arrays too.",
    ],
    code="""
        def turns(groups):
            return np.arange(len(groups)) - np.searchsorted(groups, groups, side="left")
    """,
    explanation="""
        Searching a sorted array for its own values gives, for each one, where its stretch begins.
        The library gets the same from a running sum, in `sorting.place_in_run`.
    """,
    cases=[([4, 4, 4, 9, 9],), ([7],), ([1, 2, 3],), ([0, 0],), ([2, 5, 5, 8, 8, 8],)],
    random=lambda rng: (np.sort(rng.integers(0, 6, rng.integers(1, 10))),),
    mistakes=[
        Mistake(
            "You measure from where each group ends. Which side of the stretch do you need?",
            {'"left"': '"right"'},
        ),
        Mistake(
            "That is where each pair's group begins. How far past that does the pair stand?",
            {"np.arange(len(groups)) - ": ""},
        ),
        Mistake(
            "Your count runs on from one group into the next. Where should it start again?",
            {' - np.searchsorted(groups, groups, side="left")': ""},
        ),
        Mistake("Your turns start at 1. The first round is round 0.", {'"left")': '"left") + 1'}),
    ],
)

SETTLE = Bug(
    name="settle_offers",
    title="One box, two people",
    difficulty="medium",
    prompt="""
        `settle_offers(d, g, passes)` gets the candidate pairs of one group, in order. Pair `i`
        joins detection `d[i]` and object `g[i]`, and the bits of `passes[i]` are the thresholds
        that it passes. It should return, for each pair, the bits in which that pair is accepted. It
        works on quiet streets, but in crowds it finds more people than there are boxes. Fix it.
    """,
    hints=[
        "Try one detection paired with two objects.",
        "A pair needs two things to be free. Which of them does this code keep track of?",
    ],
    code="""
        def settle_offers(d, g, passes):
            used, taken, result = {}, {}, []
            for detection, target, bits in zip(d, g, passes):
                accepted = bits & ~used.get(detection, 0) & ~taken.get(target, 0)
                used[detection] = used.get(detection, 0) | accepted
                taken[target] = taken.get(target, 0) | accepted
                result.append(accepted)
            return result
    """,
    explanation="""
        In the plain loop a detection chooses once, so nothing has to remember that it chose. As a
        list of pairs it comes up once for each object that it overlaps, and needs bits of its own.
    """,
    cases=[
        ([0, 0], [0, 1], [3, 1]),
        ([0, 1], [0, 0], [1, 3]),
        ([0, 1, 2], [0, 0, 0], [3, 1, 7]),
        ([0, 1, 1], [0, 0, 1], [1, 7, 3]),
    ],
    random=_random_candidate_pairs,
    mistakes=[
        Mistake(
            "One detection is accepted by two objects at the same threshold. What stops an "
            "object from being taken twice, and what does that for a detection?",
            """
            def settle_offers(d, g, passes):
                taken, result = {}, []
                for i in range(len(d)):
                    accepted = passes[i] & ~taken.get(g[i], 0)
                    taken[g[i]] = taken.get(g[i], 0) | accepted
                    result.append(accepted)
                return result
            """,
        ),
        Mistake(
            "A detection that was refused gets no second choice. Should it be used up by the bits "
            "that it asked for, or by those that were accepted?",
            {"used.get(detection, 0) | accepted": "used.get(detection, 0) | bits"},
        ),
        Mistake(
            "A detection forgets the thresholds at which it was used before. Are you replacing "
            "its bits, or adding to them?",
            {"used.get(detection, 0) | accepted": "accepted"},
        ),
        Mistake(
            "An object forgets the thresholds at which it was taken before. Are you replacing its "
            "bits, or adding to them?",
            {"taken.get(target, 0) | accepted": "accepted"},
        ),
    ],
)

PAIRS = Function(
    name="count_neighbours",
    title="A line sweep",
    difficulty="hard",
    prompt="""
        Write `count_neighbours(centres, lefts, rights)`. `centres` holds the $x$ of each
        detection's centre, in no order. Object `i` runs from `lefts[i]` to `rights[i]`. For each
        object, return how many centres lie in that stretch, both ends included: these are the only
        detections that could reach IoU 0.5 with it. A loop passes, but try to do it with one sort
        and two searches, and no table of all pairs.
    """,
    hints=[
        "In a sorted array, the values between two bounds are one stretch.",
        "`np.searchsorted` gives the start of that stretch, and its end. Its `side` decides what "
        "happens to a value that equals the bound.",
    ],
    code="""
        def count_neighbours(centres, lefts, rights):
            centres = np.sort(centres)
            first = np.searchsorted(centres, lefts, side="left")
            return np.searchsorted(centres, rights, side="right") - first
    """,
    explanation="""
        The stretch starts before any centre that equals the left edge, and ends after any that
        equals the right one. The work grows with the number of boxes, not with the number of
        pairs. The ends matter: a box twice as wide as its object has IoU exactly 0.5, and its
        centre can lie exactly on the object's edge.
    """,
    cases=[
        ([5], [0], [9]),
        ([4], [4], [9]),
        ([9], [4], [9]),
        ([8, 1, 5], [0, 4], [2, 6]),
        ([3, 3, 20], [1, 10], [5, 12]),
    ],
    random=_random_groups,
    mistakes=[
        Mistake(
            "You lose a centre that lies exactly on the right edge. Which side of equal values "
            "should the stretch end on?",
            {'side="right"': 'side="left"'},
        ),
        Mistake(
            "You lose a centre that lies exactly on the left edge. Which side of equal values "
            "should the stretch start on?",
            {'side="left"': 'side="right"'},
        ),
        Mistake(
            "You search centres that are not in order. np.searchsorted does not check.",
            {"np.sort(centres)": "np.array(centres)"},
        ),
    ],
)

EXERCISES = [BITS, ROUNDS, TURNS, SETTLE, PAIRS]
