import pytest

from core import ids
from core.jobs import passes as core_passes
from discovery.passes import ALL_PASSES


@pytest.fixture
def next_pass(app, monkeypatch):
    """Return a function that has the scheduler and a worker run the next passes now."""

    def run():
        with monkeypatch.context() as patch:
            began, ago = ids.generate(), core_passes._ago
            intervals = [passes.interval for passes in ALL_PASSES]
            patch.setattr(core_passes, "_ago", lambda age: began if age in intervals else ago(age))
            for passes in ALL_PASSES:
                passes.schedule()
            app.catch_up()

    return run
