import unicodedata

import pytest

from lessons_lib.classroom.downloads import find_hand_ins
from lessons_lib.classroom.results import as_text

MOODLE = "Participant 77"


def download(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return find_hand_ins(folder, "chapter-2")


@pytest.mark.parametrize(
    ("file", "name", "lms_id", "late"),
    [
        ("studenta_4021_88310_work_1_2_final-1.ipynb", "studenta", "4021", False),
        ("studenta_LATE_4021_88310_work.ipynb", "studenta", "4021", True),
        ("राहुल_LATE_4021_88310_work.ipynb", "राहुल", "4021", True),
        ("สมศักดิ์_4021_88310_work.ipynb", "สมศักดิ์", "4021", False),
        ("team_2_4021_88310_work.ipynb", "team_2", "4021", False),
        ("team_2_LATE_4021_88310_work.ipynb", "team_2", "4021", True),
        ("team_2_4021_text.html", "team_2", "4021", False),
        ("studenta_41_88310_10_comparing_models.ipynb", "studenta", "41", False),
        ("studenta_4021_88310_2023010103_work.ipynb", "studenta", "4021", False),
        ("student_a_01_jaccard.ipynb", "student_a", "", False),
        ("学生甲_4021_88310_作业.ipynb", "学生甲", "4021", False),
        ("studenta_4021_text.html", "studenta", "4021", False),
        ("LATE_anon_x7Qp2_88310_work.ipynb", "anon", "x7Qp2", True),
        ("Élève A_77_assignsubmission_file_/inner/work_1_2_x.ipynb", "Élève A", MOODLE, False),
        ("Student A_77_assignsubmission_file/work.ipynb", "Student A", MOODLE, False),
        ("Student A_77_assignsubmission_file_work.ipynb", "Student A", MOODLE, False),
        ("Student A_77_assignsubmission_onlinetext_/onlinetext.html", "Student A", MOODLE, False),
        ("Week_2_sa12_attempt_2025-03-01-10-00-00_work.ipynb", "sa12", "sa12", False),
        ("student.a.ipynb", "student.a", "", False),
        ("student_a_chapter-2.ipynb", "student_a", "", False),
        ("student a/chapter-2.ipynb", "student a", "", False),
        (unicodedata.normalize("NFD", "élève.ipynb"), "élève", "", False),
    ],
)
def test_the_student_is_read_from_the_name(tmp_path, file, name, lms_id, late):
    [found] = download(tmp_path, file)
    assert (found.name, found.lms_id, found.late) == (name, lms_id, late)


@pytest.mark.parametrize(
    "files",
    [
        ["same_1_10_a.ipynb", "same_2_11_a.ipynb"],
        ["Same_1_assignsubmission_file_/a.ipynb", "Same_2_assignsubmission_file_/a.ipynb"],
        [f"Week_2_{user}_attempt_2025-03-01-10-00-00_a.ipynb" for user in ["a_same", "b_same"]],
        ["unzipped/a.ipynb", "unzipped/b.ipynb"],
        ["unzipped/a/work.ipynb", "unzipped/b/work.ipynb"],
        ["monday/a_1_10_a.ipynb", "friday/a_1_10_a.ipynb", "friday/b_2_11_a.ipynb"],
        ["monday/a_1_10_a.ipynb", "friday/b_2_11_a.ipynb"],
        ["week_2_2025_a.ipynb", "week_2_2025_b.ipynb"],
        ["a_2025_01_work.ipynb", "b_2025_02_work.ipynb"],
    ],
)
def test_two_students_are_never_taken_for_one(tmp_path, files):
    assert len({found.key for found in download(tmp_path, *files)}) == 2


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("a_1_99_z.ipynb", "a_LATE_1_100_a.ipynb"),
        ("W_a_attempt_2025-02-28-23-00-00_z.ipynb", "W_a_attempt_2025-03-01-01-00-00_a.ipynb"),
    ],
)
def test_repeated_hand_ins_are_put_in_order(tmp_path, earlier, later):
    found = {one.path.name: one for one in download(tmp_path, earlier, later)}
    assert found[earlier].key == found[later].key and found[earlier].order < found[later].order


@pytest.mark.parametrize("given", ["chapter-2", "01_jaccard"])
def test_one_students_folder_is_not_taken_for_a_class(tmp_path, given):
    found = download(tmp_path, f"student a/{given}.ipynb", "student a/Untitled.ipynb")
    assert {one.name for one in found} == {"student a"}


def test_what_the_system_leaves_behind_is_nobody(tmp_path):
    assert download(tmp_path, ".DS_Store", "__MACOSX/a.ipynb", "a/.ipynb_checkpoints/a.ipynb") == []


@pytest.mark.parametrize("name", ["=A1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "007", "1e5", "3-4"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    assert as_text(name) == f"'{name}"
