"""Meta's and Telegram's messages, and the choice of a zip's members."""

import io

import pytest

from mlner import InputError
from mlner.files import DataLog, open_binary
from mlner.sources.archives import files_with_posts

CHAT = "13/02/24, 21:15 - Asha: Goa\n"


def garbled(text):
    return text.encode().decode("latin-1")


def messenger(content):
    return {"participants": [], "messages": [{"sender_name": "Asha Rao", "content": content}]}


@pytest.mark.parametrize(
    "content",
    [
        "Asha set the nickname for Ravi Das to Ravs.",
        "Ashu set her own nickname to A.",
        "Asha Rao changed the group photo.",
        "You changed the theme to Holi.",
        "Asha removed Ravi Das from the group.",
        "Asha pinned a message.",
        "Asha Rao joined the call.",
        "The video call ended.",
        "asha.r unsent a message",
        "asha.r started an audio call",
        "ravi_d wasn't notified about this message because they're in quiet mode.",
    ],
)
def test_messenger_s_own_lines_are_skipped(export, content):
    result = export(messenger(content))
    assert (result.texts, result.skipped) == ([], {"system message": 1})


@pytest.mark.parametrize(
    "content",
    [
        "Ravi Das left the group.",
        "Asha Sen joined the call.",
        "Asha ne bola Ravi changed the theme to Holi.",
        "I sent an attachment.",
        "kal Goa se Ravi sent an attachment.",
        "Ravi missed a catch and the call went to Pune",
    ],
)
def test_a_member_s_words_about_such_events_stay(export, content):
    assert export(messenger(content)).texts == [content]


def test_an_unsent_message_is_deleted_in_any_language(export):
    messages = [{"senderName": "A", "text": text, "isUnsent": text != "Goa"} for text in ("Goa", "मैसेज हटाया")]
    result = export({"participants": ["A"], "messages": messages})
    assert (result.texts, result.skipped) == (["Goa"], {"deleted post": 1})


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ({"कमेंट": "गोवा चलो", "मालिक": "ravi.d"}, ["गोवा चलो"]),
        ({"Kommentar": "goa", "Medieninhaber": "ravi.d"}, ["goa"]),
        ({"कमेंट": "Goa"}, ["Goa"]),
        ({"मालिक": "ravi.d"}, []),
    ],
)
def test_instagram_s_labels_in_any_language(export, values, texts):
    entries = {garbled(label): {"value": garbled(value)} for label, value in values.items()}
    result = export([{"string_map_data": {**entries, garbled("समय"): {"timestamp": 1704103200}}}])
    assert result.texts == texts
    assert [post.fields["created_at"] for post in result.posts] == ["2024-01-01T10:00:00+00:00"] * len(texts)


def test_a_telegram_poll_is_its_question_and_answers(export):
    poll = {"question": "Kahan?", "answers": [{"text": "Goa", "voters": 1}, {"text": "Diu", "voters": 0}]}
    chat = {"type": "private_group", "messages": [{"type": "message", "text": "", "poll": poll}]}
    assert export(chat).texts == ["Kahan?\nGoa\nDiu"]


@pytest.mark.parametrize(
    "members",
    [
        {"_chat.txt": CHAT, "00000003-WhatsApp notes.txt": "secret", "00000004-WhatsApp Chat.txt": CHAT},
        {"WhatsApp Chat with Asha.txt": f"\ufeff{CHAT}", "WhatsApp notes.txt": "secret"},
        {"renamed.txt": CHAT, "WhatsApp notes.txt": "secret", "IMG-20240213-WA0001.jpg": "x"},
        {"a/result.json": {"type": "personal_chat", "messages": [{"text": "Goa"}]}, "a/1.jpg": "x"},
    ],
)
def test_a_chat_s_attachments_are_not_read(export, zipped, members):
    result = export(zipped(members))
    assert (result.texts, result.skipped) == (["Goa"], {"other archive file": len(members) - 1})


@pytest.mark.parametrize(
    "name",
    ["comments.json", "message_1.json", "result.json", "WhatsApp notes.txt", "Takeout/Drive/tweets.js"],
)
def test_a_name_alone_does_not_make_a_zip_an_export(export, zipped, name):
    posts = [{"id": 1, "timestamp": 1704103200, "text": "Goa"}]
    with pytest.raises(InputError, match="Unpack it"):
        export(zipped({name: posts, "posts.json": posts}))


def test_takeout_gives_its_comments_and_live_chats(zipped):
    tables = ["comments/comments", "comments/comments(2)", "comments/comments(10)", "live chats/live chats"]
    wanted = [f"Takeout/YouTube और YouTube Music/{table}.csv" for table in tables]
    others = ["Takeout/YouTube/subscriptions/subscriptions.csv", "Takeout/Drive/WhatsApp Chat.txt"]
    content = io.BytesIO(zipped(dict.fromkeys(others + wanted[::-1], CHAT)))
    with open_binary("t.zip", content=content) as binary:
        names = [name for name, _, _ in files_with_posts(binary, DataLog(print))]
    assert names == [f"t.zip/{member}" for member in wanted]
