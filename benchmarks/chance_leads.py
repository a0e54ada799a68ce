"""How often does `explain` give a lead for a number that means nothing? Try every number."""

from functools import cache
from unittest.mock import patch

import lessons_lib as ll
from lessons_lib.metrics.analysis import reported_number
from lessons_lib.metrics.protocol import NAMED


def chance_of_a_lead(truth: ll.Truth, detections: ll.Detections) -> dict[int, float]:
    """By digits, the share of the numbers from 0 to 1 that get a lead."""
    evaluations = reported_number._evaluations

    @cache
    def once(protocol: ll.Protocol, n_accidents: int) -> list:
        try:
            return list(evaluations(truth, detections, protocol, n_accidents))
        except ll.InputError:
            return []

    def has_lead(text: str) -> bool:
        number, protocols = reported_number.read_reported(text), list(NAMED.values())
        return bool(reported_number.search(lambda _: (truth, detections), protocols, [], number)[0])

    with patch.object(reported_number, "_evaluations", lambda _, __, *key: once(*key)):
        return {n: sum(has_lead(f"0.{i:0{n}}") for i in range(10**n)) / 10**n for n in (2, 3, 4)}


if __name__ == "__main__":
    for digits, share in chance_of_a_lead(*ll.scenes.busy_streets()).items():
        print(f"{digits} digits: {share:.1%}")
