from lessons_lib.drawing.chart import Chart


def test_a_chart_can_point_either_way():
    up, down = (Chart((10, 20, 110, 70), x=(0, 10), y=y) for y in [(0, 5), (5, 0)])
    assert up.box([1, 1, 3, 2]).tolist() == [20, 50, 40, 60]
    assert down.box([1, 1, 3, 2]).tolist() == [20, 30, 40, 40]
