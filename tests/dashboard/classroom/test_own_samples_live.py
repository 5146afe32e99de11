"""In a live class, the projector shows the samples of the students who are present."""


def test_the_overlay_follows_who_is_present_through_a_lesson(school):
    teacher = school.presenter().ask("link", query="?lesson=sampling.2")
    assert "the 60 simulated estimates" in teacher.parts["reading"]
    ann, bob = school.students(teacher, 2)
    school.until(lambda: "your 2 estimates" in teacher.parts["reading"])

    teacher.ask("choose", index=1)
    assert "your 2 estimates" in teacher.parts["reading"]
    for student in (ann, bob):
        school.until(lambda each=student: "h = 0.0500, your" in each.parts.get("reading", ""))
    assert ann.parts["reading"] != bob.parts["reading"]
    assert not any("Class mean" in message for message in ann.messages)

    own = ann.parts["reading"].split(" is ")[1].split(",")[0]
    bob.close()
    school.until(lambda: f"your 1 estimate is {own}." in teacher.parts["reading"])
    ann.close()
    school.until(lambda: "the 60 simulated estimates" in teacher.parts["reading"])
