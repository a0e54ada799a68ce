import pytest

from lessons_lib.classroom.register import Student
from lessons_lib.classroom.roster import Enrolled, find_on_roster, read_roster
from lessons_lib.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        "name,id\nÉlève A,41\n",
        "\ufeffClass list, spring\n\nNo.;NAME;Student ID\r\n1;Élève A;41\r\n;;\r\n",
        "First name\tLast name\tID number\nÉlève\tA\t41",
        "Full name,First name,Student ID (SIS)\nÉlève A,Élève,41\nÉlève A,Élève,41",
        "学号/工号,姓名\n41,Élève A",
        "序号,学生学号,学生姓名（必填）\n1,41,Élève A",
        "Student,ID,Section\n    Points Possible,,\nÉlève A,41,x",
        "学号,姓名\n41,Élève A\n合计：1 人,",
        "Spring,,\nNo.,Student ID,Name\n1,41,Élève A\n,,\nTotal,1,",
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "class.csv").write_text(text, encoding="utf-8")
    assert read_roster(tmp_path / "class.csv") == [Enrolled("Élève A", ("41",))]


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "header"), (b"a\nb", "header"), (b"name\n", "no students"), (b"name\n\xc9", "UTF-8")],
)
def test_a_bad_roster_gets_the_cause(tmp_path, content, words):
    (tmp_path / "class.csv").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_roster(tmp_path / "class.csv")


def test_an_id_tells_namesakes_apart_and_a_name_does_not():
    roster = [Enrolled("Student A", ("2041",)), Enrolled("A, Student", ("2042",))]
    assert find_on_roster(Student("", "astudent", "2042"), roster) == roster[1:]
    assert find_on_roster(Student("", "2041_student_a"), roster) == roster[:1]
    assert find_on_roster(Student("", "Student A"), roster) == roster
    assert find_on_roster(Student("", "Student B"), roster) == []


def test_no_row_vanishes(tmp_path):
    path = tmp_path / "class.csv"
    path.write_text("name,unknown\n学生甲,1\n学生甲,2\n,3\n", encoding="utf-8")
    assert [one.name for one in read_roster(path)] == ["学生甲", "学生甲", "Row 4 of the roster"]
    path.write_text("name,id\nA,2.02E+09\nA,2.02E+09\nB,41.0\n", encoding="utf-8")
    assert [one.id for one in read_roster(path)] == ["2.02E+09", "2.02E+09", "41"]
    path.write_text('name,id,remark\nA,1,"late\nB,2,\n', encoding="utf-8")
    with pytest.raises(InputError, match="row 2 .* quotation mark"):
        read_roster(path)


ROSTER = {
    "11": "Student A",
    "12": "Student B",
    "2023010103": "学生甲",
    "2023010104": "学生乙",
    "s4021": "Student C. Long",
    "s4022": "रमा",
    "s4023": "राम",
}


@pytest.mark.parametrize(
    ("name", "lms_id", "ids"),
    [
        ("Student A", "Participant 12", ["11"]),
        ("Student Z", "Participant 12", []),
        ("astudent", "12", ["12", "11"]),
        ("zstudent", "12", []),
        ("astudent", "99", ["11"]),
        ("longstudent", "s4021", ["s4021"]),
        ("s4021", "s4021", ["s4021"]),
        ("12_Student A", "", ["12", "11"]),
        ("2023010103学生甲", "", ["2023010103"]),
        ("学生甲2023010103作业", "", ["2023010103"]),
        ("2023010103学生乙作业", "", ["2023010103", "2023010104"]),
        ("2023019999学生甲", "", []),
        ("राम", "", ["s4023"]),
    ],
)
def test_an_id_and_a_name_that_disagree_are_no_match(name, lms_id, ids):
    roster = [Enrolled(name, (number,)) for number, name in ROSTER.items()]
    assert [one.id for one in find_on_roster(Student("", name, lms_id), roster)] == ids


def test_moodles_number_tells_namesakes_apart_only_on_moodles_own_list(tmp_path):
    text = "Identifier,Full name,ID number\nParticipant 1,A,2\nParticipant 2,A,1"
    (tmp_path / "class.csv").write_text(text, encoding="utf-8")
    found = find_on_roster(Student("", "A", "Participant 1"), read_roster(tmp_path / "class.csv"))
    assert [one.id for one in found] == ["2"]
