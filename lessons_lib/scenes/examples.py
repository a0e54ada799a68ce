"""Two simulated streets that are small enough to score by hand."""

from lessons_lib.metrics.data import Detections, Truth
from lessons_lib.scenes.scenery import HEIGHT, WIDTH

_NEAR = [
    [24, 208, 74, 334],
    [122, 198, 180, 348],
    [232, 204, 280, 322],
    [338, 200, 394, 344],
    [446, 206, 494, 326],
    [556, 200, 610, 340],
]
_DISTANT = [[88, 132, 101, 164], [198, 128, 209, 156], [408, 130, 420, 160], [604, 128, 614, 154]]

_CONFIDENT = [
    ([28, 212, 79, 338], 0.85),
    ([120, 196, 182, 351], 0.95),
    ([240, 212, 288, 328], 0.60),
    ([276, 54, 316, 168], 0.80),  # a lamp post
    ([335, 203, 393, 348], 0.90),
    ([434, 196, 485, 318], 0.50),
    ([502, 62, 540, 170], 0.55),  # the other lamp post
    ([550, 206, 606, 346], 0.70),
]
_HESITANT = [
    ([86, 130, 101, 165], 0.35),  # a distant pedestrian
    ([132, 208, 190, 354], 0.40),  # a second box on a near one
    ([166, 42, 192, 100], 0.25),  # a wall
    ([346, 92, 368, 148], 0.10),  # another wall
    ([408, 128, 422, 161], 0.20),  # another distant pedestrian
    ([22, 76, 48, 140], 0.30),  # a window
]


def pedestrian_scene(hesitant: bool = False) -> tuple[Truth, Detections]:
    """Ten pedestrians and eight detections, of which two are lamp posts.

    The four distant pedestrians are missed. `hesitant=True` adds six low-scored detections,
    which find two of them. The image's id is "street".

    >>> import lessons_lib as ll
    >>> matches = ll.match(*ll.pedestrian_scene())
    >>> matches.precision, matches.recall
    (0.75, 0.6)
    """
    detected = _CONFIDENT + _HESITANT if hesitant else _CONFIDENT
    return _one_image(
        "street",
        [(box, "pedestrian") for box in _NEAR + _DISTANT],
        [(box, score, "pedestrian") for box, score in detected],
    )


def crossing_scene() -> tuple[Truth, Detections]:
    """Six road users and seven detections: three hits and one of each usual mistake.

    The image's id is "crossing".

    >>> import lessons_lib as ll
    >>> matches = ll.match(*ll.scenes.crossing_scene())
    >>> matches.tp, matches.fp, matches.fn
    (3, 4, 3)
    """
    objects = [
        ([24, 200, 80, 340], "pedestrian"),
        ([182, 212, 230, 332], "pedestrian"),
        ([580, 120, 602, 174], "pedestrian"),  # no detection comes near
        ([326, 212, 426, 322], "cyclist"),
        ([458, 240, 628, 314], "car"),
        ([206, 132, 316, 178], "car"),
    ]
    detected = [
        ([16, 192, 76, 332], 0.90, "pedestrian"),  # a hit
        ([26, 202, 82, 343], 0.60, "pedestrian"),  # its duplicate: a better box, a lower score
        ([179, 209, 228, 330], 0.85, "pedestrian"),  # a hit
        ([330, 208, 429, 320], 0.70, "pedestrian"),  # the cyclist: a good box, the wrong class
        ([453, 236, 622, 317], 0.95, "car"),  # a hit
        ([238, 114, 348, 170], 0.65, "car"),  # too loose
        ([398, 54, 438, 169], 0.50, "pedestrian"),  # the lamp post
    ]
    return _one_image("crossing", objects, detected)


def _one_image(name: str, objects: list[tuple], detected: list[tuple]) -> tuple[Truth, Detections]:
    boxes, labels = zip(*objects)
    truth = Truth(boxes, labels, name, image_sizes={name: (WIDTH, HEIGHT)})
    boxes, scores, labels = zip(*detected)
    return truth, Detections(boxes, scores, labels, name)
