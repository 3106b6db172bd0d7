from functools import partial
from io import BytesIO

import av
import pytest

from tests.media import samples
from tests.media.samples import SECRET, box


@pytest.fixture
def mp4(tmp_path):
    return partial(samples.mp4, tmp_path / "sample.mp4")


def played(data):
    """All that a viewer gets from a video."""
    with av.open(BytesIO(data)) as container:
        pictures = [
            (frame.time, frame.rotation, frame.color_primaries, frame.to_ndarray().tobytes())
            for frame in container.decode(video=0)
        ]
    with av.open(BytesIO(data)) as container:
        return pictures, [(packet.pts, bytes(packet)) for packet in container.demux(audio=0)]


def test_a_video_loses_its_metadata(clean, mp4):
    original = mp4() + box(b"uuid", bytes(16) + samples.XMP)
    traces = [SECRET, b"loci", b"tmcd", b"\xa9nam", b"\xa9too", b"x264 - core"]
    assert all(trace in original for trace in traces)

    facts, cleaned = clean(original)

    assert (facts.content_type, facts.width, facts.height) == ("video/mp4", 64, 48)
    assert [trace for trace in traces if trace in cleaned] == []
    assert cleaned.index(b"moov") < cleaned.index(b"mdat")
    with av.open(BytesIO(cleaned)) as container:
        assert [track.type for track in container.streams] == ["video", "audio"]
        for part in (container, *container.streams):
            assert not {"creation_time", "location", "timecode"} & part.metadata.keys()


@pytest.mark.parametrize("codec", ["libx264", "libx265", "libsvtav1", "libvpx-vp9", "mpeg4"])
def test_a_video_plays_exactly_as_it_did(clean, mp4, codec):
    original = mp4(codec=codec, size=(64, 64))

    assert played(clean(original)[1]) == played(original)


def test_hevc_keeps_the_tag_that_apple_players_need(clean, mp4):
    assert b"hvc1" in clean(mp4(codec="libx265", tag="hvc1"))[1]


def test_a_recording_in_fragments_is_accepted(clean, mp4):
    _, cleaned = clean(mp4(movflags="frag_keyframe+empty_moov"))

    assert len(played(cleaned)[0]) == 10


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"rotation": 90}, (48, 64)),
        ({"rotation": 180}, (64, 48)),
        ({"rotation": -90, "pixel_shape": 2}, (48, 128)),
    ],
)
def test_a_video_stays_the_right_way_up(clean, mp4, options, size):
    original = mp4(**options)

    facts, cleaned = clean(original)

    assert (facts.width, facts.height) == size
    assert played(cleaned) == played(original)


@pytest.mark.parametrize("movflags", ["+faststart", "-faststart"])
def test_a_truncated_video_is_refused(refusal, mp4, movflags):
    data = mp4(movflags=movflags)
    middle_of_samples = data.index(b"mdat") + 1_000

    assert refusal(data[:middle_of_samples]) == "media_corrupt"


def test_a_video_that_cannot_be_decoded_is_refused(refusal, mp4):
    data = mp4()
    start, end = data.index(b"mdat") + 4, data.rindex(b"moov") - 4

    assert refusal(data[:start] + b"x" * (end - start) + data[end:]) == "media_corrupt"


def test_a_video_cannot_pull_in_another_file(refusal, mp4, tmp_path):
    referring = samples.referring_to("sample.mp4", mp4())
    (tmp_path / "referring.mp4").write_bytes(referring)
    with av.open(tmp_path / "referring.mp4", container_options={"enable_drefs": "1"}) as trusting:
        assert len(list(trusting.decode(video=0))) == 10
    playlist = b"ffconcat version 1.0\nfile sample.mp4\n"

    assert refusal(referring) == "media_corrupt"
    assert refusal(playlist) == "media_type_unsupported"
    assert refusal(box(b"ftyp", b"isom\0\0\0\0") + playlist) == "media_corrupt"


def test_an_unknown_codec_is_refused(refusal, mp4):
    assert refusal(mp4(codec="mpeg2video")) == "media_type_unsupported"


def test_a_video_with_huge_frames_is_refused(refusal, tmp_path):
    with av.open(tmp_path / "huge.mp4", "w") as container:
        video = container.add_stream("mpeg4", rate=1, width=4_112, height=4_096)
        container.mux(video.encode(av.VideoFrame(4_112, 4_096, "yuv420p")) + video.encode())

    assert refusal((tmp_path / "huge.mp4").read_bytes()) == "media_too_large"
