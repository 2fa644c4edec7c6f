class Spent(Exception):
    pass


class Budget:
    def __init__(self, per, most):
        if per < 1:
            raise ValueError("per must be at least 1")
        self.per, self.most, self.calls = per, most, 0

    @property
    def retries(self):
        return self.calls // self.per

    def note_call(self):
        self.calls = min(self.calls + 1, self.per * self.most)

    def retry(self, action):
        if not self.retries:
            raise Spent("no retry is left")
        self.calls -= self.per
        return action()


def waits(start, cap):
    while True:
        yield min(start, cap)
        start *= 2
