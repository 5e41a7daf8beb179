import pytest

from mlner import InputError
from mlner.sources.post_dates import post_time


@pytest.mark.parametrize(
    "start",
    [
        "13/02/24, 9:15 pm - ",
        "2/13/24, 9:15\u202fPM - ",
        "13/02/2024, 21:15 - ",
        "13/2/2024 9:15 p.\xa0m. - ",
        "13.02.24, 21:15 - ",
        "13-02-2024 21.15 - ",
        "2024-02-13, 9:15 p.m. - ",
        "2024/2/13 下午9:15 - ",
        "13/2/24, 9:15 अपराह्न - ",
        "13/2/24, பிற்பகல் 9:15 - ",
        "१३/२/२४, ९:१५ PM - ",
        "[13/02/24, 9:15:00 PM] ",
        "[9:15 pm, 13/02/2024] ",
        "\u200e[13.2.2024 klo 21.15.00] ~\u202f",
    ],
)
def test_the_dates_of_any_region(export, start):
    (post,) = export(f"{start}Asha Rao: note: Goa\n\nkal\n").posts
    assert (post.text, post.fields) == (
        "note: Goa\n\nkal",
        {"sender": "Asha Rao", "created_at": "2024-02-13T21:15:00"},
    )


@pytest.mark.parametrize(
    ("later", "first"),
    [
        ("13/03/24", "2024-03-02"),
        ("03/13/24", "2024-02-03"),
        ("01/04/24", "2024-03-02"),
        ("03/01/24", "2024-02-03"),
    ],
)
def test_a_later_date_shows_the_order(export, later, first):
    posts = export(f"02/03/24, 12:05 am - A: Goa\n{later}, 12:05 am - A: Diu\n").posts
    assert posts[0].fields["created_at"] == f"{first}T00:05:00"


def test_an_order_that_nothing_shows_is_not_guessed(export):
    (post,) = export("02/03/24, 9:15 pm - A: Goa\n").posts
    with pytest.raises(InputError, match="unclear"):
        post_time(post)
    assert post_time(post, pattern="%d/%m/%y").month == 3


def test_android_lines_that_nobody_typed(export):
    bodies = [
        "Messages and calls are end-to-end encrypted.",
        'Asha created group "Trip: Goa"',
        "Asha added Ravi",
        "Asha: <मीडिया के बिना>",
        "Asha: IMG-20240213-WA0001.jpg (file attached)\nGoa mein",
        "Asha: This message was deleted",
        "Asha: Diu <This message was edited>",
        "+91 00000 00000: <3\n[13/02, 9:15 pm] Ravi: pasted",
    ]
    result = export("".join(f"13/02/24, 21:15 - {body}\n" for body in bodies))
    assert result.texts == ["Goa mein", "Diu", "<3\n[13/02, 9:15 pm] Ravi: pasted"]
    assert result.skipped == {"system message": 3, "media message": 1, "deleted post": 1}


def test_iphone_lines_that_nobody_typed(export):
    bodies = [
        "Trip: \u200eMessages and calls are end-to-end encrypted.",
        "Asha: \u200eimage omitted",
        "Asha: \u200e<attached: 00000012-PHOTO-2024-02-13-21-15-00.jpg>",
        "Asha: Plan.pdf • \u200e3 pages \u200edocument omitted",
        "Asha: Goa mein \u200eimage omitted ",
        "Asha: \u200eMissed voice call, \u200eTap to call back",
    ]
    result = export("".join(f"\u200e[13/02/24, 21:15:00] {body}\r\n" for body in bodies))
    assert (result.texts, result.skipped.total()) == (["Goa mein"], 5)


@pytest.mark.parametrize(("start", "mark"), [("13/02/24, 21:15 - ", ""), ("[13/02/24, 21:15:00] ", "\u200e")])
def test_a_poll_is_its_question_and_answers(export, start, mark):
    poll = f"{mark}POLL:\nKahan?\n{mark}OPTION: Goa (North) (2 votes)\n{mark}OPTION: Diu (1 vote)\n"
    assert export(f"{start}Asha: {poll}").texts == ["Kahan?\nGoa (North)\nDiu"]


def test_messages_copied_on_a_phone_have_no_year(export):
    posts = export("[13/02, 9:15 pm] Asha: Goa\n[13/02, 9:16 pm] Ravi: Diu\n").posts
    assert [post.text for post in posts] == ["Goa", "Diu"]
    assert posts[0].fields == {"sender": "Asha", "created_at": "13/02, 9:15 pm"}


def test_a_post_that_starts_with_a_date_is_no_chat(export):
    lines = ["13/02/24 9:15 pm - match at Pune", "Goa chalo"]
    assert export("\n".join(lines)).texts == lines


def test_a_chat_under_a_title_is_not_read_as_lines(export):
    with pytest.raises(InputError, match="looks like a WhatsApp chat"):
        export("Family\n" + "13/02/24, 21:15 - Asha: Goa\n" * 2)
