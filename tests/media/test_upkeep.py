"""What becomes of files afterwards."""

from django.utils import timezone

from accounts.models import Account
from core.models import Job
from posts.media import cleanup
from posts.models import MediaFile, Upload
from tests.media import samples
from tests.media.places import later, refused, tidy

PNG = samples.png()


def assert_nothing_left(place):
    assert place.keys() == []
    assert not any(model.objects.exists() for model in (Upload, MediaFile, Job))


def test_the_original_goes_once_it_is_published_and_so_does_a_late_upload(app, asha, place):
    ticket = place.upload(asha, PNG)
    asha.publish(media_ids=[ticket["media_id"]])
    app.catch_up()
    assert place.keys() == [MediaFile.objects.get().key]

    place.send(ticket, PNG)
    with later(hours=3):
        tidy(app)

    assert place.keys() == [MediaFile.objects.get().key]


def test_abandoned_uploads_are_removed_but_not_early(app, asha, place):
    place.upload(asha, PNG)
    assert refused(asha, place.upload(asha, PNG), reply_to="1")[0] == 404

    with later(minutes=59):
        tidy(app)
    assert len(place.keys()) == 3
    with later(hours=3):
        tidy(app)

    assert_nothing_left(place)


def test_a_deleted_posts_files_are_removed_and_no_others(app, asha, place):
    (post, url), (_, other_url) = place.publish(asha, PNG), place.publish(asha, PNG)

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()

    assert place.fetch(url).status == place.ABSENT
    assert place.fetch(other_url).status == 200
    assert len(place.keys()) == 1


def test_removal_outlasts_an_outage(app, asha, place):
    post, _ = place.publish(asha, PNG)

    with place.down():
        asha.delete(f"/v1/posts/{post}")
        app.catch_up()
    assert place.keys()
    with later(hours=3):
        tidy(app)

    assert_nothing_left(place)


def test_a_takedown_withholds_a_file_until_it_is_restored(app, asha, place):
    post, url = place.publish(asha, PNG)

    for taken_down in (True, True, False, False, True):
        app.take_down(post, taken_down)
        app.catch_up()
        status, headers, body = place.fetch(url)
        if taken_down:
            assert status == place.ABSENT
        else:
            assert (headers["Content-Type"], body) == ("image/png", PNG)

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()
    assert place.keys() == []


def test_erasure_removes_all_of_an_accounts_files(app, asha, place):
    place.publish(asha, PNG)
    place.upload(asha, PNG)
    place.publish(app.account("ben"), PNG)

    Account.objects.filter(handle="asha").update(erased_at=timezone.now())
    cleanup.review_account(Account.objects.get(handle="asha").id)
    app.catch_up()

    assert place.keys() == [MediaFile.objects.get(owner__handle="ben").key]


def test_sweeps_do_not_pile_up_jobs_while_workers_are_away(asha, disk):
    disk.upload(asha, PNG)

    with later(hours=3):
        cleanup.sweep()
        cleanup.sweep()

    assert Job.objects.count() == 1
