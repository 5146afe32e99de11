"""Live questions, from the presenter's click to what each browser is sent."""

import json
from hashlib import sha256

import pytest
from sqlalchemy import select

from helpers.classroom import Refused
from smoothlab.dashboard.classroom import schema
from smoothlab.dashboard.classroom.asking import polls
from smoothlab.dashboard.classroom.asking.content import typed_on_the_spot
from smoothlab.dashboard.lessons.questions import plain_text
from smoothlab.engine import Refusal

STEP = "bandwidth.2"
"""Its right answer is the third choice, and it then changes n to 6400."""


def await_stage(people, stage, number=1):
    def is_there(person):
        question = person.parts.get("question", {})
        return (question.get("stage"), question.get("round")) == (stage, number)

    people[0].school.until(lambda: all(map(is_there, people)))


def ask(teacher, students, form="choice", choices="Bias\nVariance\nBoth", **fields):
    earlier = teacher.parts.get("question", {}).get("id")
    teacher.call("ask typed", form=form, choices=choices, **fields)
    everybody = [teacher, *students]
    teacher.school.until(
        lambda: all(each.parts.get("question", {}).get("id") != earlier for each in everybody)
    )


def answer(student, text, serial=1, **fields):
    question = {name: student.parts["question"][name] for name in ("id", "round")}
    return student.call("answer", **question | fields, answer=text, serial=serial)


def move(teacher, students, stage, **fields):
    question = teacher.parts["question"]
    teacher.call("move question", id=question["id"], round=question["round"], stage=stage, **fields)
    if stage == "ended":
        teacher.school.until(lambda: not any(each.parts["question"] for each in students))
    else:
        await_stage([teacher, *students], stage, question["round"] + (stage == "open"))


def rows_of(results, field="counts"):
    return {plain_text(row["label"]): row[field] for row in results["tally"]["rows"]}


def stored_answers(connection):
    return connection.execute(select(schema.live_answers)).all()


def test_a_lesson_question_reveals_nothing_before_the_presenter_says_so(school):
    teacher = school.presenter().ask("link", query=f"?lesson={STEP}")
    ann, bob = school.students(teacher, 2)
    school.until(lambda: bob.parts.get("lesson"))
    bob.ask("set", lab="density", name="n", texts=["300"])  # Bob has broken away
    teacher.call("ask step", place=STEP)
    await_stage([teacher, ann, bob], "open")
    late = school.student(teacher.class_id)
    students = [ann, bob, late]
    assert late.parts["question"] == bob.parts["question"] == teacher.parts["question"]
    assert "bias at the peak" in plain_text(late.parts["question"]["words"])

    for student, choice in zip(students, "133", strict=True):
        answer(student, choice)
    school.until(lambda: teacher.parts["answer_count"] == 3)
    # Neither the lesson's own page nor a link gives the answer, even when the presenter moves on.
    bob.ask("choose", index=2)
    teacher.ask("link", query="?lab=pca")
    school.until(lambda: ann.parts.get("lab") == "pca")
    bob.ask("link", query=f"?lesson={STEP}&answer=shown")
    assert "recap" not in bob.ask("lesson", place="bandwidth.recap").parts["lesson"]
    move(teacher, students, "closed")
    for person in (teacher, *students):
        assert '"counts"' not in "".join(person.messages)
    for student in students:
        assert "answer_count" not in student.parts

    move(teacher, students, "tally")
    assert [*rows_of(ann.parts["question"]).values()] == [[1], [0], [2]]
    secrets = ("estimates now agree", "More data remove", '"is_right":true', '"right"]')
    for person in (teacher, *students):
        assert not [secret for secret in secrets if secret in "".join(person.messages)]
        assert [*rows_of(person.parts["question"], "right").values()] == [[0]] * 3

    move(teacher, students, "answer")
    shown = late.parts["question"]
    assert [*rows_of(shown, "is_right").values()] == [False, False, True]
    assert plain_text(shown["reading"]) == "2 of 3 answers were right."
    assert "estimates now agree" in plain_text(shown["explanation"])
    assert "More data remove" in plain_text(ann.parts["own_answer"]["feedback"])
    assert [each.parts["own_answer"]["is_right"] for each in students] == [False, True, True]
    teacher.ask("lesson", place=STEP).ask("solution")  # as the presenter's browser does
    school.until(lambda: ann.parts["states"].get("n", {}).get("text") == "6400")


def test_a_student_has_one_answer_in_a_round_whatever_is_sent_again(school):
    teacher = school.presenter()
    [ann] = school.students(teacher, 1)
    ask(teacher, [ann])
    assert answer(ann, "1") == answer(ann, "1") == {"answer": "1", "serial": 1}
    assert answer(ann, "2", serial=2) == {"answer": "2", "serial": 2}

    reloaded = school.student(teacher.class_id, worker=0, token=ann.token)
    school.until(lambda: reloaded.parts["own_answer"].get("answer") == "2")
    assert answer(reloaded, "1", serial=1)["answer"] == "2"  # it was delayed on its way
    move(teacher, [ann, reloaded], "tally")
    assert answer(reloaded, "2", serial=2)["answer"] == "2"  # its confirmation was lost
    with pytest.raises(Refused, match="closed before this answer arrived"):
        answer(ann, "3", serial=3)
    assert rows_of(teacher.parts["question"]) == {"Bias": [0], "Variance": [1], "Both": [0]}


def test_answers_that_race_with_the_closing_are_in_the_tally_exactly_if_confirmed(school):
    teacher = school.presenter()
    students = school.students(teacher, 12)
    ask(teacher, students)
    question = {"id": teacher.parts["question"]["id"], "round": 1}
    tickets = [each.send("answer", **question, answer="1", serial=1) for each in students[:-1]]
    move(teacher, students, "tally")
    tickets.append(students[-1].send("answer", **question, answer="1", serial=1))
    pairs = list(zip(students, tickets, strict=True))
    school.until(lambda: all(ticket in each.replies for each, ticket in pairs))
    confirmed = sum("result" in each.replies[ticket] for each, ticket in pairs)
    assert teacher.parts["question"]["tally"]["totals"] == [confirmed]
    assert len(school.read(stored_answers)) == confirmed < 12


def test_rounds_are_shown_side_by_side_and_survive_a_restart(school):
    teacher = school.presenter()
    students = school.students(teacher, 3)
    ask(teacher, students, right=" b ")
    for student, choice in zip(students, "112", strict=True):
        answer(student, choice)
    move(teacher, students, "closed")
    move(teacher, students, "open")
    assert "tally" not in students[0].parts["question"]
    assert (teacher.parts["answer_count"], students[0].parts["own_answer"]) == (0, {})
    with pytest.raises(Refused, match="closed"):
        answer(students[0], "3", serial=2, round=1)
    answer(students[0], "2")

    class_id = teacher.class_id
    school.restart()
    teacher = school.instructor()
    teacher.call("present class", id=class_id)
    students = [school.student(class_id, token=each.token) for each in students]
    assert (teacher.parts["answer_count"], students[0].parts["own_answer"]["answer"]) == (1, "2")
    answer(students[1], "2")
    # A second click on "Ask again" belongs to the first round, and the answer cannot come first.
    for seen, stage in ((1, "open"), (2, "answer")):
        teacher.call("move question", id=teacher.parts["question"]["id"], round=seen, stage=stage)
    move(teacher, students, "tally")
    move(teacher, students, "answer")
    shown = students[2].parts["question"]
    assert rows_of(shown) == {"Bias": [2, 0], "Variance": [1, 2], "Both": [0, 0]}
    assert plain_text(shown["reading"]) == (
        "1 of 3 answers in round 1 was right. 2 of 2 answers in round 2 were right."
    )


def test_the_right_number_can_be_set_after_the_tally(school):
    teacher = school.presenter()
    students = school.students(teacher, 3)
    ask(teacher, students, form="number")
    for student, typed in zip(students, ["2,5", "2.50", "−1"], strict=True):
        answer(student, typed)
    move(teacher, students, "tally")
    assert plain_text(teacher.parts["question"]["reading"]) == "The median answer is 2.5."
    with pytest.raises(Refused, match="must be a number") as refusal:
        move(teacher, students, "answer", right="2.4 or so")
    assert "2.4" not in str(refusal.value)
    move(teacher, students, "answer", right="2.4 +- 5%")
    shown = students[0].parts["question"]
    assert rows_of(shown, "right") == {"−1": [0], "2.5": [2]}
    assert plain_text(shown["reading"]).startswith("The right answer is 2.4 ± 0.12.")


def test_texts_wait_for_the_presenter_and_can_be_hidden_beforehand(school):
    teacher = school.presenter()
    students = school.students(teacher, 4)
    ask(teacher, students, form="text")
    texts = ["<b>Bias</b>\0", "<b>bias</b>", " too \n rude\u202e\u0301", "=1+1"]
    for student, text in zip(students, texts, strict=True):
        answer(student, text)
    move(teacher, students, "closed")
    assert "too rud" not in "".join(teacher.messages + students[0].messages)

    phone, question_id = school.instructor(worker=1), teacher.parts["question"]["id"]
    assert "too rudé" in rows_of(phone.call("read question", id=question_id))
    phone.call("hide text", id=question_id, text="too rudé")
    move(teacher, students, "tally")
    assert rows_of(teacher.parts["question"]) == {"<b>Bias</b>": [2], "=1+1": [1]}
    assert "too rud" not in "".join(teacher.messages + students[0].messages)
    teacher.call("hide text", id=question_id, text="<b>Bias</b>")
    school.until(lambda: rows_of(students[0].parts["question"]) == {"=1+1": [1]})


def test_a_hidden_text_stays_hidden_when_its_author_changes_it(school):
    teacher = school.presenter()
    students = ann, bob = school.students(teacher, 2)
    ask(teacher, students, form="text")
    answer(ann, "rude")
    answer(bob, "rude too")
    for text in ("rude", "rude too"):
        teacher.call("hide text", id=teacher.parts["question"]["id"], text=text)
    answer(ann, "Bias", serial=2)
    answer(bob, "RUDE", serial=2)
    move(teacher, students, "tally")
    assert rows_of(ann.parts["question"]) == {"Bias": [1]}
    assert ann.parts["question"]["tally"]["totals"] == [2]


def test_the_store_cannot_tie_an_answer_to_a_seat_or_to_another_answer(school):
    teacher = school.presenter()
    [ann] = school.students(teacher, 1)
    ask(teacher, [ann])
    answer(ann, "1")
    move(teacher, [ann], "closed")
    move(teacher, [ann], "open")
    answer(ann, "1")
    ask(teacher, [ann])
    answer(ann, "1")
    rows = school.read(stored_answers)
    assert rows[0]._fields == ("question_id", "round", "voter", "answer", "serial", "is_hidden")
    voters = {row.voter for row in rows}
    assert len(voters) == 3
    known = ann.token + sha256(ann.token.encode()).hexdigest()
    assert not [voter for voter in voters if voter in known]

    teacher.call("delete class", id=teacher.class_id)
    assert school.read(stored_answers) == []


def test_past_questions_are_for_the_instructor_and_keep_back_an_open_answer(school):
    teacher = school.presenter()
    [ann], class_id = school.students(teacher, 1), teacher.class_id
    ask(teacher, [ann], words="First?", right="A")
    answer(ann, "1")
    ask(teacher, [ann], words="Second?", right="C")
    listed = teacher.call("list questions", id=class_id)
    assert [plain_text(each["words"]) for each in listed] == ["Second?", "First?"]
    present, past = (teacher.call("read question", id=each["id"]) for each in listed)
    assert [*rows_of(past, "right").values()] == [[1], [0], [0]]
    assert "true" not in json.dumps(present)

    fields = {"id": listed[0]["id"], "round": 1, "stage": "tally", "place": STEP}
    for name in ("ask step", "ask typed", "ask by eye", "move question", "list questions",
                 "read question", "hide text"):  # fmt: skip
        with pytest.raises(Refused, match="Only the instructor"):
            ann.call(name, **fields)
    stranger = school.student(school.presenter().class_id)
    with pytest.raises(Refused, match="closed"):
        stranger.call("answer", **fields, answer="1", serial=1)

    teacher.call("end class", id=class_id)
    school.until(lambda: not ann.parts["question"] and not teacher.parts["question"])
    teacher.call("present class", id=class_id, resumes=True)
    assert not teacher.parts["question"]
    assert [each["is_ended"] for each in teacher.call("list questions", id=class_id)] == [True] * 2


def test_a_question_that_arrives_as_the_class_ends_is_not_asked(school):
    teacher = school.presenter()
    class_id, question = teacher.class_id, typed_on_the_spot("text", "Why?", [], "")
    teacher.call("end class", id=class_id)
    with pytest.raises(Refusal, match="has ended"):  # as from a worker that has not heard of that
        school.write(polls.put_question, class_id, question)
    assert teacher.call("list questions", id=class_id) == []


def test_the_limits_say_what_they_are(school, monkeypatch):
    teacher = school.presenter()
    [ann] = school.students(teacher, 1)
    for fields, message in [
        ({"form": "text", "words": "?" * 301}, "at most 300 characters"),
        ({"form": "choice", "choices": "a\n" + "b" * 101}, "at most 100 characters"),
        ({"form": "choice", "choices": "a\n" * 9}, "from 2 to 8 choices"),
        ({"form": "choice", "choices": "a\nb", "right": "c"}, "one letter, from A to B"),
    ]:
        with pytest.raises(Refused, match=message):
            teacher.call("ask typed", **fields)
    with pytest.raises(Refused, match="no question"):
        teacher.call("ask step", place="bandwidth.3")

    ask(teacher, [ann], form="number")
    for typed, message in [("1" * 201, "at most 200"), ("x", "one number"), ("1e200", "too large")]:
        with pytest.raises(Refused, match=message):
            answer(ann, typed)
    with pytest.raises(Refused, match="cannot read"):
        answer(ann, "1", serial=2**70)
    with pytest.raises(Refused, match="too many requests"):
        for serial in range(1, 1000):
            answer(ann, "1", serial)

    for _ in range(polls.MOST_ROUNDS - 1):
        move(teacher, [ann], "closed")
        move(teacher, [ann], "open")
    move(teacher, [ann], "closed")
    with pytest.raises(Refused, match="up to 3 times"):
        move(teacher, [ann], "open")
    monkeypatch.setattr(polls, "MOST_QUESTIONS", 1)
    with pytest.raises(Refused, match="Start a new class"):
        teacher.call("ask typed", form="text")


def test_a_choice_by_eye_hides_the_truth_from_every_page_until_the_answer(school):
    link = "?lab=density&data=sim-mixture&n=200&seed=1"
    teacher = school.presenter().ask("link", query=link)
    ann, bob = school.students(teacher, 2)
    school.until(lambda: "MISE" in bob.parts.get("reading", ""))
    bob.ask("set", lab="density", name="bandwidth", texts=["0.5"])
    assert teacher.call("offer by eye", link=link) == "bandwidth"
    teacher.call("ask by eye", link=link)
    await_stage([teacher, ann, bob], "open")
    for person, title in {teacher: "The two ends of the slider", bob: "The sample"}.items():
        assert [each["title"] for each in person.parts["captions"]] == [title]
    for person in (teacher, ann, bob):
        person.messages.clear()
    late = school.student(teacher.class_id).ask("resume", query=link, visit="")
    students = [ann, bob, late]
    bob.ask("set", lab="density", name="show", texts=["bias"])

    stops = ann.parts["question"]["slider"]["stops"]
    for student, (value, text) in zip(students, [stops[5], stops[35], stops[50]], strict=True):
        student.call("try by eye", value=value)
        assert student.parts["captions"][0]["title"] == f"Density estimate, {text}"
        answer(student, str(value))
    with pytest.raises(Refused, match="not one of the slider"):
        answer(ann, "1234", serial=2)
    move(teacher, students, "tally")
    for person in (teacher, *students):
        sent, secrets = "".join(person.messages).lower(), ("mise", "true d", "sheather", "sim-")
        assert not [secret for secret in secrets if secret in sent]

    move(teacher, students, "answer")
    assert [key["label"] for key in late.parts["captions"][0]["keys"]] == [
        "True MISE",
        "Best: h = 0.212",
        "One student",
    ]
    assert plain_text(teacher.parts["question"]["reading"]).endswith(
        "Of 3 students, 1 came within 10% of the minimum, 1 smoothed too much and 1 smoothed "
        "too little."
    )
    verdicts = ann.parts["question"]["slider"]["verdicts"]
    assert [
        (verdicts[k][0], verdicts[k][1].partition(". Its MISE is ")[0]) for k in (5, 35, 50)
    ] == [
        (False, "smooths too little"),
        (True, "is a good choice"),
        (False, "smooths too much"),
    ]
    move(teacher, students, "ended")
    school.until(lambda: "MISE" in late.parts["reading"])
    assert "h = 0.5" in bob.ask("refresh").parts["reading"]
