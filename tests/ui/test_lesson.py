from gdcore.page.lessons import LESSONS, Lesson


def test_a_classs_homework_hides_nothing_of_the_next_lesson(page, monkeypatch):
    monkeypatch.setitem(LESSONS, "set", Lesson("Set", "?alpha=0.2&answers=hidden", "Why?", ""))
    page = page().set("lesson", "set").set("alpha", 0.05)
    assert page.view.answers_hidden
    assert "The limit is 0.1639" in page.set("lesson", "too-far").click("Reveal").text


def test_a_link_that_hides_the_answers_hides_every_lessons(page):
    page = page("lesson=too-far&answers=hidden").set("lesson", "units").set("lesson", "too-far")
    assert page.view.answers_hidden
    assert "0.1639" not in page.text
