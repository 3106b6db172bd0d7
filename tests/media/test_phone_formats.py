"""HEIC, AVIF, QuickTime and WebM."""

from functools import partial
from io import BytesIO

import av
import pytest
from PIL import Image

from tests.media import samples
from tests.media.samples import PROFILE, SECRET, avif, encode, heic, picture
from tests.media.test_images import assert_looks_like, assert_no_metadata, opened
from tests.media.test_videos import pictures, played


@pytest.fixture
def video(tmp_path):
    return partial(samples.mp4, tmp_path / "sample")


def tracks(data):
    with av.open(BytesIO(data)) as container:
        return [track.codec_context.codec.canonical_name for track in container.streams]


@pytest.mark.parametrize("make", [heic, avif])
@pytest.mark.parametrize("orientation", [1, 6, 7])
def test_a_photo_becomes_an_upright_jpeg_with_only_its_profile(clean, make, orientation):
    photo = picture().resize((640, 480))
    original = make(photo, orientation=orientation, icc_profile=PROFILE)
    assert SECRET in original

    info, cleaned = clean(original)

    assert (info.content_type, opened(cleaned).format) == ("image/jpeg", "JPEG")
    assert (info.width, info.height) == opened(cleaned).size
    assert opened(cleaned).info["icc_profile"] == PROFILE
    assert_looks_like(cleaned, encode(photo, "PNG", exif=samples.exif(orientation)))
    assert_no_metadata(cleaned)


def test_a_heic_in_tiles_of_ten_bits_is_converted(clean):
    wide = picture("L").resize((640, 480))
    deep = wide.convert("I").point(lambda value: value * 257).convert("I;16")

    assert_looks_like(clean(heic(deep, tile_size=256))[1], encode(wide, "PNG"))


@pytest.mark.parametrize(
    ("make", "content_type"), [(heic, "image/heif"), (avif, "image/avif")], ids=["heif", "avif"]
)
def test_a_file_with_the_general_brand_is_accepted(asha, disk, make, content_type):
    data = make()

    _, url = disk.publish(asha, data[:8] + b"mif1" + data[12:], content_type)

    assert url.endswith(".jpg")
    assert disk.fetch(url).headers["Content-Type"] == "image/jpeg"


@pytest.mark.parametrize("make", [heic, avif])
@pytest.mark.parametrize(("alpha", "content_type"), [(0, "image/webp"), (255, "image/jpeg")])
def test_transparency_is_kept(clean, make, alpha, content_type):
    image = picture("RGBA")
    image.paste((0, 0, 255, alpha), (32, 32, 64, 48))

    info, cleaned = clean(make(image))

    assert info.content_type == content_type
    assert opened(cleaned).convert("RGBA").getpixel((60, 44))[3] == alpha
    assert_no_metadata(cleaned)


def test_an_animated_avif_keeps_its_frames_and_timing(clean):
    _, cleaned = clean(samples.animation("AVIF").removesuffix(SECRET))

    image, durations = opened(cleaned), []
    for number in range(image.n_frames):
        image.seek(number)
        image.load()
        durations.append(image.info["duration"])
    assert (image.format, durations) == ("WEBP", [50, 120, 300])
    assert_no_metadata(cleaned)


# The expected colours are those that FFmpeg's `scale` filter gives.
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [(12, 13, (160, 100, 80), (170, 96, 75)), (9, 16, (97, 97, 97), (100, 100, 100))],
    ids=["display p3", "pq"],
)
def test_colours_without_a_profile_become_srgb(clean, primaries, transfer, stored, shown):
    image = Image.new("RGB", (64, 48), stored)
    codes = {"color_primaries": primaries, "transfer_characteristics": transfer}
    untagged = avif(image)
    at = untagged.index(b"nclx") + 4
    tagged = untagged[:at] + primaries.to_bytes(2) + transfer.to_bytes(2) + untagged[at + 4 :]

    for original in (heic(image, **codes), tagged):
        assert opened(clean(original)[1]).getpixel((9, 9)) == pytest.approx(shown, abs=4)


@pytest.mark.parametrize("make", [heic, avif])
def test_a_damaged_or_huge_photo_is_refused(refusal, make):
    data = make(Image.effect_noise((64, 64), 64).convert("RGB"))
    at = data.index(b"ispe") + 8
    huge = data[:at] + (9_000).to_bytes(4) * 2 + data[at + 8 :]

    assert refusal(data[: len(data) // 2]) == "media_corrupt"
    assert refusal(huge) == "media_too_large"


@pytest.mark.parametrize(("codec", "tag"), [("libx264", "avc1"), ("libx265", "hvc1")])
def test_quicktime_becomes_an_mp4_that_plays_the_same(clean, video, codec, tag):
    original = video(
        format_="mov", codec=codec, tag=tag, rotation=-90, movflags="use_metadata_tags"
    )
    traces = [SECRET, b"+51.5007", b"tmcd", b"ftypqt"]
    assert all(trace in original for trace in traces)

    info, cleaned = clean(original)

    assert (info.content_type, info.width, info.height) == ("video/mp4", 48, 64)
    assert [trace for trace in traces if trace in cleaned] == []
    assert tag.encode() in cleaned
    assert played(cleaned) == played(original)


def test_sound_with_a_tag_that_only_quicktime_has_is_kept(clean, video):
    original = video(format_="mov", sound="ac3", sample_rate=48_000).replace(b"ac-3", b"sac3")

    assert tracks(clean(original)[1]) == ["h264", "ac3"]


def test_a_transparent_webm_stays_transparent(clean, tmp_path):
    with av.open(tmp_path / "a.webm", "w") as container:
        track = container.add_stream("libvpx-vp9", rate=1, width=64, height=48, pix_fmt="yuva420p")
        frame = av.VideoFrame.from_bytes(bytes(64 * 48 * 4), 64, 48)
        container.mux(track.encode(frame) + track.encode())

    _, cleaned = clean((tmp_path / "a.webm").read_bytes())

    with av.open(BytesIO(cleaned)) as container:
        assert container.streams.video[0].metadata["ALPHA_MODE"] == "1"
        assert next(container.demux()).has_sidedata("matroska_block_additional")


def test_uncompressed_sound_becomes_aac(clean, video):
    original = video(format_="mov", sound="pcm_s16le")

    _, cleaned = clean(original)

    assert tracks(cleaned) == ["h264", "aac"]
    assert pictures(cleaned) == pictures(original)
    with av.open(BytesIO(cleaned)) as container:
        samples_heard = sum(frame.samples for frame in container.decode(audio=0))
    assert samples_heard == pytest.approx(48_000, abs=2_048)


@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9", "libsvtav1"])
@pytest.mark.parametrize("live", ["0", "1"])
def test_a_webm_loses_its_metadata_and_plays_the_same(clean, video, codec, live):
    original = video(format_="webm", codec=codec, sound="libopus", size=(64, 64), live=live)
    assert SECRET in original

    info, cleaned = clean(original)

    assert (info.content_type, info.width, info.height) == ("video/webm", 64, 64)
    assert SECRET not in cleaned
    assert b"+51.5007" not in cleaned
    assert played(cleaned) == played(original)
    with av.open(BytesIO(cleaned)) as container:
        assert "creation_time" not in container.metadata
        assert container.duration == pytest.approx(av.time_base, rel=0.05)


def test_vorbis_loses_its_comments(clean, tmp_path):
    original = samples.with_vorbis(tmp_path / "a")
    assert SECRET in original

    _, cleaned = clean(original)

    assert SECRET not in cleaned
    with av.open(BytesIO(cleaned)) as container:
        assert sum(frame.samples for frame in container.decode(audio=0)) > 40_000


def test_h264_in_a_browsers_recording_becomes_an_mp4(clean, video):
    original = video(format_="matroska", sound="libopus", live="1")

    info, cleaned = clean(original)

    assert (info.content_type, tracks(cleaned)) == ("video/mp4", ["h264", "opus"])
    assert [frame[-1] for frame in pictures(cleaned)] == [frame[-1] for frame in pictures(original)]


def test_a_truncated_webm_and_other_codecs_are_refused(refusal, video):
    whole = video(format_="webm", codec="libvpx", sound="libopus")

    assert refusal(whole[:-200]) == "media_corrupt"
    assert refusal(video(format_="mov", codec="mpeg2video")) == "media_type_unsupported"
    assert refusal(video(format_="matroska", codec="libvpx")) == "media_type_unsupported"


@pytest.mark.parametrize("content_type", ["video/quicktime", "video/webm"])
def test_every_video_may_have_100_mib(asha, disk, content_type):
    assert asha.ok("POST", "/v1/media", {"content_type": content_type, "size": 100 * 2**20})
