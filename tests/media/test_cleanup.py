"""Removing and withholding files after they are uploaded."""

from django.utils import timezone

from accounts.models import Account
from core.models import Job
from posts.media import cleanup
from posts.models import MediaFile, Upload
from tests.media import samples
from tests.media.backends import later, refused, run_cleanup, with_previews

PNG = samples.png()


def assert_nothing_left(backend):
    assert backend.keys() == []
    assert not any(model.objects.exists() for model in (Upload, MediaFile, Job))


def test_the_original_is_removed_once_it_is_published_and_so_is_a_late_upload(app, asha, backend):
    pending = backend.upload(asha, PNG)
    asha.publish(media_ids=[pending["media_id"]])
    app.catch_up()
    assert backend.keys() == with_previews(MediaFile.objects.get().key)

    backend.send(pending, PNG)
    with later(hours=3):
        run_cleanup(app)

    assert backend.keys() == with_previews(MediaFile.objects.get().key)


def test_abandoned_uploads_are_removed_but_not_early(app, asha, backend):
    backend.upload(asha, PNG)
    assert refused(asha, backend.upload(asha, PNG), reply_to="1")[0] == 404

    with later(minutes=59):
        run_cleanup(app)
    assert len(backend.keys()) == 4
    with later(hours=3):
        run_cleanup(app)

    assert_nothing_left(backend)


def test_a_deleted_posts_files_are_removed_and_no_others(app, asha, backend):
    (post, url), (_, other_url) = backend.publish(asha, PNG), backend.publish(asha, PNG)

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()

    assert backend.fetch(url).status == backend.ABSENT
    assert backend.fetch(other_url).status == 200
    assert len(backend.keys()) == 2


def test_removal_is_retried_after_an_outage(app, asha, backend):
    post, _ = backend.publish(asha, PNG)

    with backend.down():
        asha.delete(f"/v1/posts/{post}")
        app.catch_up()
    assert backend.keys()
    with later(hours=3):
        run_cleanup(app)

    assert_nothing_left(backend)


def test_a_takedown_withholds_a_file_until_it_is_restored(app, asha, backend):
    post, url = backend.publish(asha, PNG)

    for taken_down in (True, True, False, False, True):
        app.take_down(post, taken_down)
        app.catch_up()
        status, headers, body = backend.fetch(url)
        if taken_down:
            assert status == backend.ABSENT
        else:
            assert (headers["Content-Type"], body) == ("image/png", PNG)

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()
    assert backend.keys() == []


def test_erasure_removes_all_of_an_accounts_files(app, asha, backend):
    backend.publish(asha, PNG)
    backend.upload(asha, PNG)
    backend.publish(app.account("ben"), PNG)

    Account.objects.filter(handle="asha").update(erased_at=timezone.now())
    cleanup.review_account(Account.objects.get(handle="asha").id)
    app.catch_up()

    assert backend.keys() == with_previews(MediaFile.objects.get(owner__handle="ben").key)


def test_sweeps_record_only_one_job_while_no_worker_runs(asha, disk):
    disk.upload(asha, PNG)

    with later(hours=3):
        cleanup.sweep()
        cleanup.sweep()

    assert Job.objects.count() == 1
