"""How a benchmark refuses a figure that came with a wrong answer."""


class WrongAnswer(Exception):
    """The site did not do the work that was being measured."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise WrongAnswer(otherwise)
