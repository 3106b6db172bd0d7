"""The quota of unpublished bytes, and the disk's reserve."""

import shutil
import tempfile
from types import SimpleNamespace

import pytest

from posts.media.space import RESERVE_BYTES
from posts.models import MediaFile
from tests.app import at_once
from tests.media import samples
from tests.media.backends import begin, later, refused, run_cleanup

PNG, MIB = samples.png(), 2**20
OVER_QUOTA, FULL = (409, "upload_quota_exceeded"), (503, "storage_full")


def upload_request(size):
    return "POST", "/v1/media", {"content_type": "video/mp4", "size": size}


@pytest.fixture
def small_quota(settings):
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_UPLOAD_QUOTA_MB = False, 1


def test_calls_at_once_cannot_pass_the_default_quota(app, asha, disk, settings):
    answers = at_once([lambda: asha.call(*upload_request(100 * MIB))] * 14)

    assert sorted(answer.status_code for answer in answers) == [201] * 10 + [409] * 4
    assert asha.refusal(*upload_request(24 * MIB + 1)) == OVER_QUOTA
    assert asha.ok(*upload_request(24 * MIB))
    assert app.account("ben").ok(*upload_request(100 * MIB))
    settings.FEEDSITE_UPLOAD_QUOTA_MB = 0
    assert asha.ok(*upload_request(100 * MIB))


def test_publishing_or_time_frees_a_full_quota(app, asha, disk, small_quota):
    pending = disk.upload(asha, PNG.ljust(MIB))
    assert asha.refusal(*upload_request(1)) == OVER_QUOTA

    asha.publish(media_ids=[pending["media_id"]])

    assert asha.ok(*upload_request(MIB))
    with later(hours=3):
        run_cleanup(app)
        assert asha.ok(*upload_request(MIB))


def test_a_refused_publish_leaves_one_copy_which_counts(asha, backend, small_quota):
    pending = backend.upload(asha, PNG.ljust(MIB - len(PNG)))

    for _ in range(3):
        assert refused(asha, pending, reply_to="1") == (404, "post_not_found")

    assert len(backend.keys()) == 3
    assert asha.refusal(*upload_request(1)) == OVER_QUOTA
    assert asha.publish(media_ids=[pending["media_id"]])


def test_new_bytes_in_one_upload_cannot_make_copies_beyond_the_quota(asha, disk, small_quota):
    pending = disk.upload(asha, PNG.ljust(MIB))
    assert refused(asha, pending, reply_to="1") == (404, "post_not_found")

    disk.send(pending, samples.png("green"))

    assert refused(asha, pending, reply_to="1") == OVER_QUOTA
    assert MediaFile.objects.count() == 1


@pytest.fixture(params=["files", "temporary"])
def leave_free(request, disk, tmp_path, monkeypatch):
    """Make one of the two folders report this many bytes above the reserve."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    folder = tmp_path / request.param

    def run(spare):
        def usage(path):
            free = RESERVE_BYTES + spare() if str(path).startswith(str(folder)) else 2**40
            return SimpleNamespace(total=2**42, free=free)

        monkeypatch.setattr(shutil, "disk_usage", usage)

    return run


def test_a_nearly_full_disk_refuses_every_step_and_loses_nothing(asha, disk, leave_free):
    arrived, awaited = disk.upload(asha, PNG), begin(asha, PNG)

    leave_free(lambda: len(PNG) - 1)
    assert asha.refusal(*upload_request(len(PNG))) == FULL
    answer = disk.request("PUT", awaited["upload"]["url"], PNG, {})
    assert (answer.status, answer.headers["Retry-After"]) == (503, "60")
    assert refused(asha, arrived) == FULL
    assert len(disk.keys()) == 1
    assert asha.publish("Text is still taken")

    leave_free(lambda: len(PNG))
    assert disk.send(awaited, PNG) == 204
    assert asha.publish(media_ids=[arrived["media_id"], awaited["media_id"]])


def test_an_upload_stops_when_others_fill_the_disk_meanwhile(asha, disk, leave_free):
    pending = begin(asha, bytes(MIB))
    leave_free(iter([MIB, MIB, 0]).__next__)

    assert disk.send(pending, bytes(MIB)) == 503
    assert disk.keys() == []


def test_a_disk_smaller_than_the_reserve_takes_uploads(asha, disk, monkeypatch):
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(total=64 * MIB, free=60 * MIB)
    )

    assert disk.publish(asha, PNG)
    assert asha.refusal(*upload_request(45 * MIB)) == FULL
