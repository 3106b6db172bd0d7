"""Fails a benchmark if the site gave a wrong answer while it was measured."""


class WrongAnswer(Exception):
    """The site did not do the work that was being measured."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise WrongAnswer(otherwise)
