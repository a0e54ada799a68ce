"""How often each way of working meets each brief: `python benchmarks/project.py [FIRST LAST]`.

The seeds run from 201 to 220, on which no brief or setting was tuned.
"""

import sys
from collections import Counter, defaultdict
from itertools import product

import lessons_lib as ll
from lessons_lib import project
from tests.support.customers import CURES, Student

BASELINE, EXAMPLE = project.Settings(), CURES["pedestrians"]
CHANGES = ["refine_boxes", "mining_rounds", "normalise", "blur", "nms_iou", "assignment_iou"]
# The worked example, and the same with each change left out in turn.
CANDIDATES = [EXAMPLE, *(EXAMPLE.replace(**{name: getattr(BASELINE, name)}) for name in CHANGES)]


def each_cure(customer: str, seed: int) -> dict[str, bool]:
    """Each customer's settings, with a threshold chosen afresh on these validation streets."""
    student = Student(customer, seed)
    possible = [name for name, cure in CURES.items() if student.could_pass(cure)]
    results = {name: name in possible and student.passes_fairly(CURES[name]) for name in CURES}
    return results | {"another's, at any threshold": bool(set(possible) - {customer})}


def short_cuts(customer: str, seed: int) -> dict[str, bool]:
    """Copy the worked example and change only its anchors, or tune it on too few streets."""
    student, own = Student(customer, seed), CURES[customer]
    if own != EXAMPLE:
        refitted = EXAMPLE.replace(scales=own.scales, aspect_ratios=own.aspect_ratios)
        return {"the example, with new anchors": student.passes_fairly(refitted)}
    few = project.streets("validation", seed, 12)

    def ap(settings: project.Settings) -> float:
        found = student.found(settings, few)
        return ll.evaluate(few.truth, found, iou_threshold=0.5).summary["mAP"]

    return {"tuned on 12 streets": student.passes_fairly(max(CANDIDATES, key=ap), few)}


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (201, 220))
    for verdicts in (each_cure, short_cuts):
        passed: dict[str, Counter] = defaultdict(Counter)
        for seed, customer in product(range(first, last + 1), project.CUSTOMERS):
            results = verdicts(customer, seed)
            print(seed, customer, *map(int, results.values()), flush=True)
            for way, result in results.items():
                passed[way][customer] += result
        rows = [[way, *(passed[way].get(name, "") for name in project.CUSTOMERS)] for way in passed]
        title = f"Checks passed, of {last - first + 1}"
        print(ll.Table(title, ["settings", *project.CUSTOMERS], rows), flush=True)
