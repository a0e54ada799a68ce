import pytest

import lessons_lib as ll
from lessons_lib.drawing.boxes import Mark
from lessons_lib.drawing.matches import framed, match_marks


@pytest.mark.parametrize("min_score", [None, 0.6, 2])
def test_tags_agree_with_the_counts(min_score):
    matches = ll.match(*ll.pedestrian_scene(hesitant=True), min_score)
    tags = [mark.tag for mark in match_marks(matches)]
    assert [tags.count(tag) for tag in ("TP", "FP", "FN")] == [matches.tp, matches.fp, matches.fn]


def test_marks_pair_ids_and_name_classes_as_scoring_does():
    boxes = [[0, 0, 9, 9]] * 2
    truth = ll.Truth(boxes, 0, ["001", "002"], class_names=["car"], crowd=[0, 1])
    matches = ll.match(truth, ll.Detections(boxes[:1], [0.5], 0, 1))
    assert [mark.tag for mark in match_marks(matches, 1, names=True)] == ["", "TP car"]
    assert [mark.tag for mark in match_marks(matches, 2)] == ["crowd"]
    with pytest.raises(ll.InputError, match="no image 3"):
        match_marks(matches, 3)


def test_framing_fractions_and_images_of_unknown_size():
    [mark], size = framed([Mark([0, 0, 0.5, 1], "FN")], (200, 100), normalised=True)
    assert (mark.box, size) == ([0, 0, 320, 320], (640, 320))
    [mark], size = framed([Mark([-20, 5, 3000, 900], "FN")], None)
    assert min(mark.box) > 0 and mark.box[2] < size[0] and mark.box[3] < size[1]
