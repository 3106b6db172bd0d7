"""What a preview and a placeholder show, and how a preview follows its file."""

from io import BytesIO

import blurhash
import pytest
from PIL import Image, ImageChops, ImageOps, ImageStat

from posts.media import serving
from posts.models import MediaFile
from tests.media import samples
from tests.media.backends import media_of, with_previews
from tests.media.samples import IMAGE_FORMATS, PROFILE, encode, picture, with_metadata
from tests.media.test_images import assert_no_metadata, opened
from tests.transfer.test_export import feedsite

PNG = samples.png()


def assert_shows(preview, expected):
    shown = opened(preview)
    assert (shown.format, shown.size, shown.n_frames) == ("WEBP", expected.size, 1)
    difference = ImageChops.difference(shown.convert("RGBA"), expected.convert("RGBA"))
    assert max(ImageStat.Stat(difference).mean) < 8
    assert_no_metadata(preview)


@pytest.mark.parametrize("make", [lambda *a, **k: with_metadata("JPEG", *a, **k), samples.heic])
def test_a_big_photo_gets_an_upright_preview_of_feed_size(preview, make):
    original = make(picture().resize((2_600, 650)), orientation=6, icc_profile=PROFILE)

    assert_shows(preview(original), picture().resize((1_280, 320)).rotate(-90, expand=True))


@pytest.mark.parametrize("format_", IMAGE_FORMATS)
def test_a_small_picture_is_not_enlarged(preview, format_):
    assert_shows(preview(with_metadata(format_)), picture())


@pytest.mark.parametrize(("format_", "mode"), [("JPEG", "CMYK"), ("PNG", "LA"), ("PNG", "1")])
def test_every_way_to_store_colours_has_a_preview(preview, format_, mode):
    assert_shows(preview(encode(picture(mode), format_, icc_profile=b"damaged")), picture(mode))


def test_sixteen_bits_of_grey_are_scaled(preview):
    original = encode(Image.new("I;16", (1, 3_000), 100 * 257), "PNG")

    assert_shows(preview(original), Image.new("L", (1, 1_280), 100))


def test_a_profile_is_applied(preview):
    swapped = PROFILE.replace(b"rXYZ", b"TEMP").replace(b"bXYZ", b"rXYZ").replace(b"TEMP", b"bXYZ")
    original = encode(Image.new("RGB", (8, 8), "red"), "PNG", icc_profile=swapped)

    assert_shows(preview(original), Image.new("RGB", (8, 8), "blue"))


@pytest.mark.parametrize("format_", ["GIF", "PNG", "WEBP"])
def test_an_animation_shows_its_first_frame_with_its_transparency(preview, format_):
    shown = opened(preview(samples.animation(format_)))

    assert shown.n_frames == 1
    assert shown.getpixel((4, 44))[3] == 0
    assert shown.getpixel((56, 24)) == pytest.approx((0, 0, 255, 255), abs=8)


@pytest.mark.parametrize(
    ("rotation", "mirrored", "pixel_shape"),
    [(0, False, 1), (90, False, 1), (-90, False, 2), (180, False, 1), (0, True, 1), (90, True, 1)],
)
def test_a_video_shows_its_first_frame_as_played(
    preview, tmp_path, rotation, mirrored, pixel_shape
):
    original = samples.mp4(
        tmp_path / "a", rotation=rotation, mirrored=mirrored, pixel_shape=pixel_shape
    )
    played = picture().resize((64 * pixel_shape, 48)).rotate(rotation, expand=True)
    played = ImageOps.mirror(played) if mirrored else played

    shown = opened(preview(original))

    assert shown.size == played.size
    red = ImageChops.difference(*(one.getchannel("R") for one in (shown, played)))
    assert ImageStat.Stat(red).mean[0] < 12


@pytest.mark.parametrize(("grey", "shown"), [(0.38, 101), (0.75, 225)], ids=["grey", "white"])
def test_an_hdr_video_has_a_preview_of_ordinary_brightness(preview, tmp_path, grey, shown):
    image = opened(preview(samples.hdr_mov(tmp_path / "a", grey=grey)))

    assert image.getpixel((9, 9)) == pytest.approx((shown,) * 3, abs=4)


def test_a_video_with_a_rare_colour_matrix_has_a_preview(preview, tmp_path):
    options = {"x264-params": "colormatrix=YCgCo"}

    original = samples.encoded(tmp_path / "a", "libx264", frames=1, **options)

    assert opened(preview(original)).size == (96, 96)


def test_the_placeholder_is_a_blurhash_of_the_picture(clean):
    info, _ = clean(PNG)

    rows = blurhash.decode(info.placeholder, 8, 6)

    assert len(info.placeholder) == 28
    assert rows[0][1][0] > 200 > 100 > rows[0][1][2]
    assert rows[4][6][2] > 200 > 100 > rows[4][6][0]


def test_a_preview_is_cached_withheld_restored_and_removed_with_its_file(app, asha, backend):
    post, url = backend.publish(asha, PNG)
    preview_url = media_of(asha, post)[0]["preview_url"]
    app.catch_up()
    file = MediaFile.objects.get()
    _, headers, body = backend.fetch(preview_url)
    assert_shows(body, picture())
    assert (headers["Content-Type"], headers["Cache-Control"][:6]) == ("image/webp", "public")
    assert file.size == len(body) + len(backend.fetch(url).body)

    app.take_down(post)
    app.catch_up()
    assert backend.fetch(preview_url).status == backend.ABSENT
    assert backend.keys() == with_previews(file.withheld_key)
    with serving.copy_for_moderator(file.preview_keys[-1])[0] as copy:
        assert copy.read() == body

    app.take_down(post, False)
    app.server.put("/v1/accounts/asha", {"private": True})
    app.catch_up()
    _, headers, restored = backend.fetch(preview_url)
    assert (restored, headers["Cache-Control"][:7]) == (body, "private")

    asha.delete(f"/v1/posts/{post}")
    app.catch_up()
    assert backend.keys() == []


def test_on_local_disk_a_preview_is_withheld_with_no_worker(app, asha, disk):
    post, _ = disk.publish(asha, PNG)
    preview_url = media_of(asha, post)[0]["preview_url"]
    assert Image.open(BytesIO(disk.fetch(preview_url).body)).size == (64, 48)

    app.take_down(post)

    assert disk.fetch(preview_url).status == 404


def test_a_preview_survives_an_export_and_is_not_made_again(app, asha, disk, tmp_path):
    post, _ = disk.publish(asha, PNG)
    [before] = media_of(asha, post)
    feedsite("export", tmp_path / "site")
    app.wipe()

    feedsite("import", tmp_path / "site")

    assert media_of(app.server, post) == [before]
    assert_shows(disk.fetch(before["preview_url"]).body, picture())
    assert MediaFile.objects.get().preview_at is None
