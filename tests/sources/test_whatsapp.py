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


@pytest.mark.parametrize(
    ("clock", "time"),
    [
        ("रात 9:15", "T21:15:00"),
        ("रात 12:15", "T00:15:00"),
        ("रात 2:15", "T02:15:00"),
        ("दोपहर 12:15", "T12:15:00"),
        ("9:15 ਬਾ.ਦੁ.", "T21:15:00"),
        ("12:15 ਪੂ.ਦੁ.", "T00:15:00"),
        ("9:15 म.उ.", "T21:15:00"),
        ("रात्री ९:१५", "T21:15:00"),
        ("9:15 ଅପରାହ୍ନ", "T21:15:00"),
        ("অপৰাহ্ন ৯.১৫", "T21:15:00"),
        ("ഉച്ചതിരിഞ്ഞ് 3:15", "T15:15:00"),
        ("klo 9.15", "T09:15:00"),
        ("21:15 xyz", "T21:15:00"),
        ("9:15 xyz", ""),
    ],
)
def test_a_period_gives_the_hour_and_an_unknown_one_the_day_alone(export, clock, time):
    (post,) = export(f"13/2/24, {clock} - Asha: Goa\n").posts
    assert (post.fields["created_at"], post_time(post).day) == (f"2024-02-13{time}", 13)


@pytest.mark.parametrize("start", ["13/02/17, 9:15:02 PM", "13/02/2017, 21:15:02", "13.02.17 21:15:02"])
def test_an_old_iphone_s_chat(export, start):
    bodies = ["Asha: Goa: kal", "Asha: <\u200eimage omitted>", "Asha: 12.jpg <\u200eattached>", "Ravi left"]
    (post,) = export("".join(f"{start}: {body}\n" for body in bodies)).posts
    assert (post.text, post.fields) == ("Goa: kal", {"sender": "Asha", "created_at": "2017-02-13T21:15:02"})


@pytest.mark.parametrize(
    "line",
    [
        "2017-02-13 21:15:02: server: started",
        "2/13/2017 9:15:02 PM: server: started",
        "17/02/13 21:15:02 INFO Server: port: 80",
        "13/02/17, 21:15:02: ERROR: no disk",
        "[2017-02-13 21:15:02] local.INFO: started",
        "2017-02-13 21:15:02 - root - WARNING - disk: full",
    ],
)
def test_a_log_is_no_chat(export, line):
    assert export(f"{line}\n" * 3).texts == [line] * 3


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("Goa Plan.pdf (file attached)\nGoa Plan", []),
        ("Goa Plan.pdf (फ़ाइल अटैच की गई)\nGoa Plan.pdf", []),
        ("Goa Plan.pdf (file attached)\nGoa Plan.pdf\nRavi dekho", ["Ravi dekho"]),
        ("Goa Plan.pdf (file attached)\nGoa Plan dekho", ["Goa Plan dekho"]),
        ("Goa Plan.xlsx \u200e<attached: 00000013-Goa Plan.xlsx>", []),
        ("Goa Plan \u200e<attached: 00000013-Goa Plan.xlsx>", []),
        ("Goa \u200e<attached: 00000014-PHOTO-2024-02-13-21-15-09.jpg>", ["Goa"]),
        ("Fort\nDiu, India\nlocation: https://maps.google.com/?q=20.7,70.9", []),
        ("Fort\nDiu, India\nस्थान: https://maps.google.com/?q=20.7,70.9", []),
        ("Fort (Diu): https://foursquare.com/v/4b0123456789abcdef012345", []),
        ("This message was deleted by admin ~\u202fAsha Rao.", []),
        ("This message was deleted by an admin", []),
        ("You deleted this message as admin", []),
        ("Missed group voice call", []),
    ],
)
def test_documents_places_and_deletions_are_the_app_s_words(export, body, texts):
    result = export(f"13/02/24, 21:15 - Asha: {body}\n")
    assert (result.texts, result.skipped.total()) == (texts, 1 - len(texts))


@pytest.mark.parametrize(
    "body",
    [
        "Diu aao\nlocation: https://maps.google.com/?q=20.7,70.9",
        "Shaadi\nDiu mein\nVenue: https://maps.google.com/?q=20.7,70.9",
        "This message was deleted by admin Ravi, kyun?",
        "This message was deleted by admin because it named Ravi Rao",
    ],
)
def test_a_message_that_resembles_the_app_s_words_stays(export, body):
    assert export(f"13/02/24, 21:15 - Asha: {body}\n").texts == [body]


def test_typed_words_in_angle_brackets_are_no_media(export):
    bodies = ["<Goa is hot>", "<Medien ausgeschlossen>", "<Video note omitted>"]
    assert export("".join(f"13/02/24, 21:15 - Asha: {body}\n" for body in bodies)).texts == bodies[:1]
