from graders import cut, reply

ORDER = reply(json={"id": 7, "item": "tea"})

bill = reply(json={"id": 7, "total_cents": 450})
five_answers = [
    ORDER,
    reply(204),
    reply(502, body="<html>Bad Gateway</html>"),
    cut(ORDER),
    reply(body='{"id": 7, "it'),
]
large = reply(json={"item": "tea", "note": "x" * 5000})
