from graders import reply

broken = reply(500, json={"error": "database unavailable"})


def echo_query(request):
    return reply(json=request.query)


def count_connections(request):
    return reply(json={"stock": 3}, headers={"Connection-Number": str(request.connection)})


def orders(request):
    return reply(201, json={"id": 41 + request.number, "received": request.json})
