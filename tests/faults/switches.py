"""Files through which a test and the hooks in the site's processes signal to each other."""

from contextlib import contextmanager
from pathlib import Path

FOLDER_VARIABLE = "FAULT_SWITCHES"
SMALL_CACHES_VARIABLE = "FAULT_SMALL_CACHES"


class Switches:
    def __init__(self, folder):
        self._folder = Path(folder)

    def read(self, name):
        """Return the words in a switch or a note. There are none while it is off."""
        try:
            return (self._folder / name).read_text().split()
        except FileNotFoundError:
            return []

    def note(self, name, word):
        with (self._folder / name).open("a") as file:
            file.write(f"{word}\n")

    @contextmanager
    def on(self, name, word="on"):
        self.note(name, word)
        try:
            yield
        finally:
            (self._folder / name).unlink()

    def clear(self):
        for path in self._folder.iterdir():
            path.unlink()
