"""`from_images`. Other libraries' items are stand-ins here; benchmarks/loop.py uses real ones."""

from collections import UserDict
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


def summary(targets, predictions, **options):
    return ll.evaluate(*ll.from_images(targets, predictions, **options)).summary


EXPECTED = pytest.approx(ll.evaluate(TRUTH, DETECTIONS).summary, nan_ok=True)
MODEL = dict(enumerate(["kite", *TRUTH.classes[::-1]]))  # another order, and a class more


def as_own_results(boxes, labels, scores):
    return SimpleNamespace(boxes=as_boxes(boxes, 3 - labels, scores), names=MODEL)


def as_own_supervision(boxes, labels, scores):
    names = np.array([MODEL[3 - label] for label in labels])
    return as_supervision(boxes, 3 - labels, scores, class_name=names)


def as_annotations(boxes, labels, scores):
    """As torchvision's CocoDetection gives them, with ids that have gaps."""
    return [
        {"id": 1, "image_id": 7, "category_id": 5 * label + 1, "bbox": box, "segmentation": []}
        for box, label in zip(as_xywh(boxes).tolist(), labels.tolist())
    ]


@pytest.mark.parametrize("kind", [as_own_results, as_own_supervision])
def test_classes_pair_by_name(kind):
    found, by_id = list(items(DETECTIONS, kind)), dict(zip([1, 6, 11], TRUTH.classes))
    assert summary(items(TRUTH), found, class_names=TRUTH.classes) == EXPECTED
    assert summary(items(TRUTH, as_annotations), found, class_names=by_id) == EXPECTED
    with pytest.raises(ll.InputError, match="the truth's 'a', 'b', 'c'. Give class_names"):
        ll.from_images(items(TRUTH), found, class_names=["a", "b", "c"])


def test_targets_may_name_their_own_classes():
    assert summary(items(TRUTH, as_own_supervision), items(DETECTIONS, as_results)) == EXPECTED


def test_a_models_names_are_not_put_on_other_ids():
    with pytest.raises(ll.InputError, match="labels that the model lacks. Give class_names"):
        ll.from_images(items(TRUTH, as_annotations), items(DETECTIONS, as_own_results))


def test_torchvisions_images_without_objects():
    for targets in ([TARGET, {"image_id": 6}], [as_annotations(BOX, np.zeros(1, int), None), []]):
        matches = ll.match(*ll.from_images(targets, [PREDICTION] * 2))
        assert (matches.tp, matches.fp, matches.fn) == (1, 1, 0)
    with pytest.raises(ll.InputError, match="whole batch"):
        ll.from_images([tuple(targets)], [PREDICTION])


def hugging_face(resized, padded=None):
    """An image processor's target, for an image 1,000 high and 1,200 wide."""
    scale, size = np.divide(resized[::-1], (1200, 1000)), padded or resized

    def target(boxes, labels, scores):
        sized = ll.convert_boxes(boxes, "xyxy", "cxcywh") * np.tile(scale, 2)
        columns = {"class_labels": labels, "boxes": sized / (size[::-1] * 2), "size": size}
        columns |= {"area": sized[:, 2:].prod(axis=1), "orig_size": (1000, 1200)}
        return UserDict({name: Tensor(column) for name, column in columns.items()})

    return target


@pytest.mark.parametrize("resized", [(2000, 2400), (320, 320), (100, 1200)])
def test_hugging_faces_targets_in_pixels_of_the_original(resized):
    targets = [*items(TRUTH, hugging_face(resized))]
    far_corner = np.array([[1100, 900, 1200, 1000]])  # where padding would be
    targets.append(hugging_face(resized)(far_corner, np.zeros(1, int), None))
    truth, _ = ll.from_images(targets, [{"boxes": []}] * len(targets))
    assert truth.boxes[-1] == pytest.approx(far_corner[0])
    assert truth.area == pytest.approx(truth.box_area)
    assert summary(targets[:-1], items(DETECTIONS), as_declared=True) == EXPECTED


def test_hugging_faces_targets_of_padded_images_are_refused():
    with pytest.raises(ll.InputError, match="padded images.*do_pad=False"):
        ll.from_images(items(TRUTH, hugging_face((500, 600), (600, 600))), items(DETECTIONS))
