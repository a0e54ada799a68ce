"""Each generator's answer, worked out by the library from the numbers that the learner sees."""

import re
from xml.etree import ElementTree

import numpy as np

import lessons_lib as ll
from lessons_lib.drawing.palette import colour


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def table(v):
    lines = [line for line in v.prompt.splitlines() if line.startswith("|") and "---" not in line]
    return [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in lines]


def words(v):
    return " ".join(line for line in v.wording.splitlines() if not line.startswith("|"))


def cells(v):
    return np.array([row[1:] for row in table(v)[1:]], dtype=float)


def lists(v):
    return [numbers(code) for code in re.findall("`(.*?)`", words(v))]


def place(number, iou=1):
    """A box whose IoU with `place(number)` is `iou`, and with any other place 0."""
    return [200 * number, 0, 200 * number + 100 * iou, 100]


def scene(objects, found):
    """Objects are classes. Detections are (class, box), by falling score."""
    truth = ll.Truth([place(i) for i in range(len(objects))], objects, [0] * len(objects))
    labels, boxes = zip(*found)
    return truth, ll.Detections(boxes, np.linspace(0.9, 0.1, len(found)), labels, [0] * len(found))


def ranking(v):
    listed = re.search(r"detections are:? (.*?)\.", words(v))[1].split(", ")
    return [word in ("TP", "hit") for word in listed], int(numbers(words(v))[0])


def jaccard_by_hand(v):
    a, b = map(set, lists(v)[:2])
    return len(a & b), len(a | b), ll.jaccard(a, b)


def dice(v):
    pixels = ElementTree.fromstring(v.prompt_picture).findall("polygon")[1:51]
    dark = [pixel.get("fill") != colour("panel") for pixel in pixels]
    a, b = (set(np.flatnonzero(mask).tolist()) for mask in (dark[:25], dark[25:]))
    return ll.jaccard(a, b), ll.dice(a, b)


def jaccard_from_dice(v):
    dice, jaccard = (round(100 * n) for n in numbers(words(v)))
    a, b = set(range(100)), set(range(100 - dice, 200 - dice))
    return ll.jaccard(a, b), ll.dice(a, set(range(jaccard)))


def iou_by_hand(v):
    a, b = lists(v)
    return [f([a], [b]).item() for f in (ll.box_intersection, ll.box_union, ll.box_iou)]


def small_box_shift(v):
    *widths, shift = numbers(words(v))
    return [ll.box_iou([[0, 0, w, 9]], [[shift, 0, w + shift, 9]]).item() for w in widths]


def centre_to_corners(v):
    return ll.convert_boxes(lists(v), "cxcywh", "xyxy")[0]


def iou_matrix(v):
    *objects, detection = lists(v)
    return ll.box_iou([detection], objects)[0]


def match_by_hand(v):
    found = [("p", place(row.argmax(), row.max()) if row.any() else place(9)) for row in cells(v)]
    matches = ll.match(*scene(["p"] * cells(v).shape[1], found))
    return matches.tp, matches.fp, matches.fn


def wrong_class(v):
    right, misnamed, unseen, posts = map(int, numbers(words(v)))
    places = [*range(right + misnamed), *range(100, 100 + posts)]
    found = [("cyclist" if i < right else "pedestrian", place(i)) for i in places]
    objects = ["cyclist"] * (right + misnamed + unseen)
    matches = ll.match(*scene(objects, found))
    return matches.fn, matches.fp


def read_the_matrix(v):
    name, objects, found = re.search(r"for \*\*(\w+)", words(v))[1], [], []
    header, *rows = table(v)
    for real, *counts in rows:
        for said, count in zip(header[1:], counts):
            for _ in range(int(count) if name in (real, said) else 0):
                found += [(name, place(len(objects) if real == name else -1))] * (said == name)
                objects += [name] * (real == name)
    matches = ll.match(*scene(objects, found))
    return matches.tp, matches.fp, matches.fn


def rates_by_hand(v):
    children, boxes, good, second, signs = map(int, numbers(words(v)))
    found = [("c", place(i)) for i in [*range(good), *range(second), *[99] * signs]]
    assert len(found) == boxes
    matches = ll.match(*scene(["c"] * children, found))
    return matches.precision, matches.recall


def rates_to_counts(v):
    precision, recall, people = numbers(words(v))
    tp = next(n for n in range(999) if abs(ll.recall(n, int(people) - n) - recall) < 1e-9)
    fp = next(n for n in range(999) if abs(ll.precision(tp, n) - precision) < 1e-9)
    return tp, fp, people - tp


def rates_at(v):
    (people, threshold), (scores, outcomes) = numbers(words(v)), table(v)
    curve = ll.pr_curve([word == "TP" for word in outcomes[1:]], int(people))
    last = scores[1:].index(str(threshold))
    return curve.precision[last], curve.recall[last]


def f1_by_hand(v):
    tp, fn, fp, _ = map(int, numbers(words(v)))
    return [ll.Counts(tp, fp, fn).f1]


def f_beta(v):
    return [ll.f_beta(*numbers(words(v)))]


def micro_and_macro(v):
    counts = cells(v).astype(int)
    return ll.Counts(*counts.sum(axis=0)).f1, np.mean([ll.Counts(*row).f1 for row in counts])


def lowest_cost(v):
    (people, price, _), hits, scores = numbers(words(v)), [], []
    for score, (tp, fp) in zip(table(v)[0][1:], cells(v).astype(int).T):
        hits += [True] * (tp - hits.count(True)) + [False] * (fp - hits.count(False))
        scores += [float(score)] * (len(hits) - len(scores))
    best = ll.cheapest_threshold(ll.pr_curve(hits, int(people), scores=scores), 1, price)
    return best.min_score, best.fp + price * best.fn


def ap_by_hand(v):
    return [ll.average_precision(*ranking(v))]


def eleven_point_ap(v):
    curve = ll.pr_curve(*ranking(v))
    return [np.mean([curve.precision[curve.recall >= k / 10].max(initial=0) for k in range(11)])]


def mean_of_what(v):
    return cells(v)[:, 1].mean(), cells(v)[:, 1:].mean()


def mean_average_precision(v):
    rows = table(v)[1:]
    people, boxes = ([numbers(row[i]) for row in rows if row[i]] for i in (4, 2))
    truth = ll.Truth(people, ["p"] * len(people), [0] * len(people))
    found = ll.Detections(boxes, [float(row[1]) for row in rows], ["p"] * 6, [0] * 6)
    matches = ll.match(truth, found)
    return [matches.curve().ap("all-point"), *(matches.at(s).f1 for s in numbers(words(v))[-2:])]


def one_curve_three_aps(v):
    return *ap_by_hand(v), *eleven_point_ap(v), ll.average_precision(*ranking(v), "trapezoid")


def yolo_to_coco(v):
    width, height, _, *row = numbers(words(v))
    return ll.convert_boxes([np.multiply(row, [width, height] * 2)], "cxcywh", "xywh")[0]


def count_the_errors(v):
    on_street = ["the car", "the cyclist", "the first pedestrian", "the second pedestrian"]
    found = [(says, place(on_street.index(on), float(iou))) for _, says, on, iou in table(v)[1:]]
    objects = ["car", "cyclist", "pedestrian", "pedestrian"]
    return list(ll.diagnose(*scene(objects, found)).counts.values())


def costs_by_hand(v):
    found, free = [], iter(range(9))
    for kind in re.findall(r"a (hit|background|localisation)", words(v)):
        iou = 1 if kind == "hit" else 0.3
        found.append(("p", place(99) if kind == "background" else place(next(free), iou)))
    result = ll.diagnose(*scene(["p"] * int(numbers(words(v))[0]), found), protocol="voc12")
    return result.mAP, *(result.costs[kind] for kind in v.parts[1:])


def one_resample(v):
    objects, *found = cells(v)[np.array(numbers(words(v)), dtype=int)].sum(axis=0).astype(int)
    return objects, *(ll.recall(tp, objects - tp) for tp in found)


def labelling_budget(v):
    now, low, high, wanted, most = numbers(words(v).replace("B − A", ""))
    spread = (high - low) / 2 * np.sqrt(now)
    return (spread / wanted) ** 2, spread / np.sqrt(most)


def anchors_by_hand(v):
    width, height, stride, *scales, _, _, _, _, w, h = numbers(words(v))
    anchors = ll.anchor_grid((width, height), stride, scales, [1 / 4, 1, 4])
    person = ll.convert_boxes([[stride / 2, stride / 2, w, h]], "cxcywh", "xyxy")
    return len(anchors), (anchors[:, 2] - anchors[:, 0]).min(), ll.box_iou(anchors, person).max()


def giou_by_hand(v):
    a, b = lists(v)
    return np.ptp(np.reshape([a, b], (4, 2)), axis=0).prod(), ll.box_giou([a], [b]).item()


def cuboid_iou_by_hand(v):
    length, width, height, _, lift, _ = numbers(words(v))
    a, b = [0, 0, 0, length, width, height, 0], [0, 0, lift, length, width, height, np.pi / 2]
    from_above = [[[0, 0, length, width, box[-1]]] for box in (a, b)]
    return ll.bev_iou(*from_above).item(), ll.cuboid_iou([a], [b]).item()


def stricter_iou_audit(v):
    objects, boxes, _, _, f1, _, claim, *_ = numbers(words(v))
    objects, boxes = int(objects), int(boxes)
    f1s = [round(ll.Counts(n, boxes - n, objects - n).f1, 9) for n in range(min(objects, boxes))]
    return f1s.index(f1), f1s.index(claim), max(f1s[: f1s.index(f1) + 1])


def bits_by_hand(v):
    thresholds, ious = (
        re.search(f"{x} are (.*?)(, and|\\. )", words(v))[1] for x in ("olds", "IoUs")
    )
    both = scene(["c"], [("c", place(0, iou)) for iou in numbers(ious)])
    accepted = [ll.match(*both, iou_threshold=each).is_tp for each in numbers(thresholds)]
    return sum(2**k * at_threshold for k, at_threshold in enumerate(accepted))


def miou_by_hand(v):
    pixels = cells(v).astype(int)
    true, called = (np.repeat(side.ravel(), pixels.ravel()) for side in np.indices(pixels.shape))
    ious = [ll.jaccard(*(set(np.flatnonzero(s == k)) for s in (true, called))) for k in range(3)]
    return ious[2], np.mean(ious)


def brief_by_hand(v):
    day, night = cells(v).astype(int)
    recalls = [ll.recall(tp, people - tp) for _, people, tp, _ in (day + night, night)]
    return *recalls, (day + night)[3] / (day + night)[0]
