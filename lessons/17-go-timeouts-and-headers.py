from graders import drip, reply, silence, stall_connect

silent = silence()
silent_then_slow = [silence(), drip(reply(json={"stock": 3}), every=4)]
unreachable_then_silent = [stall_connect(), silence()]


def notes(request):
    if request.headers.get("Authorization") != "Bearer s3cret":
        return reply(401, headers={"WWW-Authenticate": "Bearer"})
    if request.headers.get("Content-Type") != "application/json":
        return reply(415)
    return reply(201, headers={"location": "https://api.example.test/notes/7"})
