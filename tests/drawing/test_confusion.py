import lessons_lib as ll
from lessons_lib.drawing.confusion import confusion_cells
from lessons_lib.language import in_language


def test_pooling_keeps_the_classes_with_most_mistakes_and_loses_no_miss():
    labels = ["a", "b", "b", "c", "c", "c", "d"]
    truth = ll.Truth([[0, 0, 9, 9]] * 7, labels, range(7))
    cells = confusion_cells(ll.confusion_matrix(truth, ll.Detections([], [], [], [])), 2)
    assert cells.labels == ["b", "c", "2 others", "background"]
    assert [row[-1] for row in cells.words] == ["2", "3", "2", "–"]


def test_the_pools_own_cell_has_its_hits_and_its_mix_ups():
    boxes = [[0, 0, 9, 9]] * 6
    truth = ll.Truth(boxes, list("bbcaaa"), range(6))
    found = ll.Detections(boxes[:3], [0.9] * 3, "b", range(3))
    cells = confusion_cells(ll.confusion_matrix(truth, found), 1)
    assert (cells.labels[1], cells.words[1][1].split()) == ("2 others", ["2", "+1"])


def test_in_chinese_only_the_labels_for_widgets_change_and_no_name_of_a_class():
    names, boxes = ["count", "score", "box", "truth"], [[0, 0, 9, 9]] * 4
    truth, found = ll.Truth(boxes, names, range(4)), ll.Detections(boxes, [1] * 4, names, range(4))
    with in_language("zh"):
        cells = confusion_cells(ll.confusion_matrix(truth, found), 1, keep=["count"])
        assert cells.labels == ["count", "3 others", "background"]  # for plots and the report
        assert cells.translated == ["count", "其余 3 类", "背景"]
