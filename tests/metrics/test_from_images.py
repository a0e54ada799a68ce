"""`from_images`. Other libraries' items are stand-ins here; benchmarks/loop.py uses real ones."""

from types import SimpleNamespace

import numpy as np
import pytest

import lessons_lib as ll

TRUTH = ll.scenes.streets(30)
DETECTIONS = ll.scenes.simulate_detector(TRUTH)
BOX = [[10, 20, 50, 80]]
TARGET = {"boxes": BOX, "labels": [1]}
PREDICTION = {**TARGET, "scores": [0.9]}


class Tensor:
    """Like torch's, it gives an array only without gradients, on the CPU and in a NumPy type."""

    def __init__(self, values, done=()):
        self.values, self.done = np.asarray(values), {*done}

    def detach(self):
        return Tensor(self.values, self.done | {"detach"})

    def cpu(self):
        return Tensor(self.values, self.done | {"cpu"})

    def double(self):
        assert "cpu" in self.done  # Apple's GPUs have no float64
        return Tensor(self.values, self.done | {"double"})

    def is_floating_point(self):
        return self.values.dtype.kind == "f"

    def numpy(self):
        assert self.done >= {"detach", "cpu"} | ({"double"} if self.is_floating_point() else set())
        return self.values


def as_dict(boxes, labels, scores):
    return {"boxes": boxes.tolist(), "labels": labels.tolist(), "scores": scores}


def as_tensors(boxes, labels, scores):
    columns = {"boxes": boxes, "labels": labels, "scores": scores}
    return {name: Tensor(column) for name, column in columns.items() if column is not None}


def as_supervision(boxes, labels, scores, **data):
    return SimpleNamespace(xyxy=boxes, class_id=labels, confidence=scores, data=data)


def as_boxes(boxes, labels, scores):
    return SimpleNamespace(xyxy=Tensor(boxes), cls=Tensor(labels * 1.0), conf=scores)


def as_results(*columns):
    return SimpleNamespace(boxes=as_boxes(*columns), obb=None, names=dict(enumerate(TRUTH.classes)))


def items(boxes, kind=as_dict, change=lambda corners: corners):
    labels = TRUTH.find_classes(boxes.classes)[boxes.class_index]
    for image in TRUTH.images:
        rows = boxes.image_ids == image
        scores = boxes.scores[rows] if isinstance(boxes, ll.Detections) else None
        yield kind(change(boxes.boxes[rows]), labels[rows], scores)


def as_xywh(corners):
    return ll.convert_boxes(corners, "xyxy", "xywh")


@pytest.mark.parametrize("kind", [as_dict, as_tensors, as_supervision, as_boxes, as_results])
def test_every_kind_of_item_gives_the_metrics_of_the_columns(kind):
    result = ll.evaluate(*ll.from_images(items(TRUTH, kind), items(DETECTIONS, kind)))
    assert result.summary == pytest.approx(ll.evaluate(TRUTH, DETECTIONS).summary, nan_ok=True)
    assert (result.class_names == list(TRUTH.classes)) == (kind is as_results)


def test_images_without_boxes_count():
    empty = [{"boxes": Tensor([])}, as_supervision(np.zeros((0, 4)), None, None)]
    truth, detections = ll.from_images(
        [TARGET, *empty], [empty[0], PREDICTION, empty[1]], image_ids=["c", "a", "b"]
    )
    matches = ll.match(truth, detections)
    assert (matches.tp, matches.fp, matches.fn, len(truth.images)) == (0, 1, 1, 3)
    assert (truth.image_ids.tolist(), detections.image_ids.tolist()) == (["c"], ["a"])
    assert list(map(len, ll.from_images(empty, empty))) == [0, 0]


def test_crowds_and_areas_may_be_given_for_some_images():
    targets = [TARGET, {**TARGET, "iscrowd": [1], "area": [7]}]
    targets.append(as_supervision(BOX, [1], None, iscrowd=[True], area=[0]))
    truth, _ = ll.from_images(targets, [PREDICTION] * 3)
    assert (truth.crowd.tolist(), truth.area.tolist()) == ([0, 1, 1], [2400, 7, 2400])


def test_a_generator_may_reuse_its_memory():
    def shifted(boxes):
        for _ in range(2):
            boxes += 1
            yield {**PREDICTION, "boxes": Tensor(boxes)}

    _, detections = ll.from_images([TARGET] * 2, shifted(np.array(BOX, float)))
    assert detections.boxes[:, 0].tolist() == [11, 12]


def test_a_format_is_taken_from_the_item_or_else_from_the_argument():
    sizes = Tensor([[10, 20, 40, 60]])
    given, _ = ll.from_images(
        [{**TARGET, "boxes": sizes}], [PREDICTION], box_format=("xywh", "xyxy")
    )
    sizes.format = SimpleNamespace(name="XYWH")
    own, detections = ll.from_images(
        [{**TARGET, "boxes": sizes}], [as_supervision(BOX, [1], [0.9])], box_format="cxcywh"
    )
    assert given.boxes.tolist() == own.boxes.tolist() == detections.boxes.tolist() == BOX


@pytest.mark.parametrize(
    ("targets", "predictions", "words"),
    [
        ([TARGET], [PREDICTION] * 2, "1 targets but 2 predictions"),
        ([], iter([]), "no images"),
        ([PREDICTION], [TARGET], r"predictions\[0\].*targets first"),
        (TARGET, PREDICTION, "one item for each image, but it is one dict"),
        ([[TARGET]], [[PREDICTION]], "extend, not append"),
        ([{"boxes": [BOX], "labels": [[1]]}], [PREDICTION], "like a whole batch"),
        ([TARGET], [None], r"predictions\[0\].*NoneType"),
        ([TARGET], [np.zeros((1, 6))], "of type ndarray"),
        ([{"bboxes": BOX}], [PREDICTION], "no 'boxes'. Its keys are 'bboxes'"),
        ([{"boxes": BOX}], [PREDICTION], "no 'labels'"),
        ([TARGET] * 2, [PREDICTION, {**PREDICTION, "scores": []}], r"predictions\[1\].*'scores'"),
        ([{**TARGET, "boxes": [[1, 2, 3, 4, 0.5]]}], [PREDICTION], "oriented"),
        ([TARGET], [as_supervision(BOX, [1], [1], xyxyxyxy=[])], "oriented"),
        ([TARGET], [SimpleNamespace(boxes=None, obb=[])], "oriented"),
        ([TARGET], [SimpleNamespace(xyxy=BOX, cls=[1], conf=[1], xywhr=[])], "oriented"),
        ([TARGET, {**TARGET, "boxes": [[50, 20, 9, 9]]}], [PREDICTION] * 2, r"s\[1\]: Row 0 "),
        ([TARGET], [{**PREDICTION, "scores": [np.nan]}], r"predictions\[0\].*finite"),
        ([TARGET], [{**PREDICTION, "boxes": [[0.1, 0.2, 0.5, 0.8]]}], "look normalised"),
        ([{**TARGET, "image_id": 1}], [{**PREDICTION, "image_id": 2}], "same order"),
    ],
)
def test_unclear_input_is_refused(targets, predictions, words):
    with pytest.raises(ll.InputError, match=words):
        ll.from_images(targets, predictions)


@pytest.mark.parametrize(
    ("change", "words"), [(as_xywh, "xywh"), (lambda b: b / 640, "normalised")]
)
def test_predictions_written_another_way_get_no_number(change, words):
    with pytest.raises(ll.InputError, match=words):
        ll.evaluate(*ll.from_images(items(TRUTH), items(DETECTIONS, change=change)))


def test_image_ids_must_differ():
    with pytest.raises(ll.InputError, match="2 different ids"):
        ll.from_images([TARGET] * 2, [PREDICTION] * 2, image_ids=[1, "1"])
