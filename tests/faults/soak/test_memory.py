import subprocess
import sys

import psutil
import pytest

from tests.faults.soak.memory import MOST_SAMPLES, Life, Memory, keeps_growing


@pytest.mark.parametrize(
    ("size_at", "is_leak"),
    [
        pytest.param(lambda n: 100 + n * 0.02, True, id="slow leak"),
        pytest.param(lambda n: 100 + n * 0.04 + n % 50, True, id="leak behind a cache"),
        pytest.param(lambda n: 100 + min(n, 600) * 0.1, False, id="cache that fills"),
        pytest.param(lambda n: 100 + n % 50, False, id="cache that is emptied when full"),
        pytest.param(lambda n: 100 + 50 * (n > 800), False, id="one step"),
    ],
)
def test_only_growth_that_goes_on_is_a_leak(size_at, is_leak):
    life = Life("web", born_at=0)
    for n in range(1_000):
        life.add(size_at(n), operations=1_000 * n)

    assert keeps_growing(life.sizes) == is_leak
    assert len(life.sizes) <= MOST_SAMPLES


def test_a_process_that_leaks_is_named():
    leak = "import sys\nkept = [(b'x' * 2**21, print(flush=True)) for _ in sys.stdin]"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    memory = Memory()
    with subprocess.Popen([sys.executable, "-c", leak], **pipes) as child:
        for n in range(24):
            child.stdin.write(b"\n")
            child.stdout.readline()
            memory.sample([("web", psutil.Process(child.pid))], operations=1_000 * n)

    [finding] = memory.growing()
    assert finding.startswith(f"web {child.pid}:")
