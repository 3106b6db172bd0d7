from functools import partial
from io import BytesIO

import av
import pytest

from tests.media import samples
from tests.media.samples import SECRET, box

HLG = 18


@pytest.fixture
def mp4(tmp_path):
    return partial(samples.mp4, tmp_path / "sample.mp4")


def extradata(data):
    with av.open(BytesIO(data)) as container:
        return container.streams.video[0].codec_context.extradata


def pictures(data):
    with av.open(BytesIO(data)) as container:
        return [
            (frame.time, frame.rotation, frame.color_primaries, frame.to_ndarray().tobytes())
            for frame in container.decode(video=0)
        ]


def played(data):
    """All that a viewer gets from a video."""
    with av.open(BytesIO(data)) as container:
        return pictures(data), [(packet.pts, bytes(packet)) for packet in container.demux(audio=0)]


def test_a_video_loses_its_metadata(clean, mp4):
    original = mp4() + box(b"uuid", bytes(16) + samples.XMP)
    traces = [SECRET, b"loci", b"tmcd", b"\xa9nam", b"\xa9too", b"x264 - core"]
    assert all(trace in original for trace in traces)

    info, cleaned = clean(original)

    assert (info.content_type, info.width, info.height) == ("video/mp4", 64, 48)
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


@pytest.mark.parametrize("params", ["open-gop=1:bframes=3:b-adapt=0", "intra-refresh=1"])
def test_h264_that_was_cut_where_it_has_no_idr_frame_plays(clean, refusal, tmp_path, params):
    options = {"x264-params": f"{params}:keyint=15:min-keyint=15:scenecut=0"}
    cut = samples.remuxed(samples.encoded(tmp_path / "a", "libx264", **options), from_keyframe=1)
    damaged = samples.remuxed(cut, packets=lambda packet: packet[:-9])

    assert pictures(clean(cut)[1]) == pictures(cut) != []
    assert refusal(damaged) == "media_corrupt"


def test_hevc_keeps_its_hdr_signals_and_loses_its_user_data(clean, tmp_path):
    params = "log-level=none:atc-sei=18:transfer=bt2020-10:max-cll=1000,400"
    original = samples.encoded(tmp_path / "a", "libx265", frames=3, **{"x265-params": params})
    assert b"x265" in extradata(original)

    _, cleaned = clean(original)

    assert b"x265" not in cleaned
    with av.open(BytesIO(cleaned)) as container:
        frame = next(container.decode(video=0))
        assert frame.color_trc == HLG
        assert "CONTENT_LIGHT_LEVEL" in [kind.name for kind in frame.side_data]


@pytest.mark.parametrize(("codec", "header"), [("libx264", b"\6"), ("libx265", b"\x4e\1")])
def test_one_sei_unit_loses_its_user_data_and_keeps_the_rest(clean, mp4, codec, header):
    light_level = bytes([144, 4]) + b"\0\0\3\0\1"  # The 3 is an escape, so it is not counted.
    transfer = bytes([147, 1, HLG])
    user_data = bytes([5, 255, 45]) + SECRET.rjust(300, b"u")
    unit = header + light_level + user_data + transfer + b"\x80"
    original = samples.remuxed(
        mp4(codec=codec), packets=lambda packet: len(unit).to_bytes(4) + unit + packet
    )

    _, cleaned = clean(original)

    kept = header + light_level + transfer + b"\x80"
    assert cleaned.count(len(kept).to_bytes(4) + kept) == 10
    assert SECRET not in cleaned
    assert pictures(cleaned) == pictures(original)


def with_sei_in_avcc(avcc):
    unit = bytes([6, 5, 16 + len(SECRET)]) + b"u" * 16 + SECRET + b"\x80"
    count = 8 + int.from_bytes(avcc[6:8])  # Of the picture parameter sets.
    return avcc[:count] + b"\2" + len(unit).to_bytes(2) + unit + avcc[count + 1 :] + SECRET


def with_metadata_in_av1c(av1c):
    return av1c + bytes([5 << 3 | 2, len(SECRET) + 2, 6]) + SECRET + b"\x80"


@pytest.mark.parametrize(
    ("codec", "edit"), [("libx264", with_sei_in_avcc), ("libsvtav1", with_metadata_in_av1c)]
)
def test_the_decoder_configuration_loses_its_user_data(clean, mp4, codec, edit):
    original = samples.remuxed(mp4(codec=codec, size=(64, 64)), extradata=edit)
    assert SECRET in extradata(original)

    _, cleaned = clean(original)

    assert SECRET not in cleaned
    assert pictures(cleaned) == pictures(original)


@pytest.mark.parametrize(("codec", "kind"), [("libx264", b"avcC"), ("libx265", b"hvcC")])
def test_a_video_with_two_configurations_is_cleaned_whole(clean, tmp_path, codec, kind):
    parts = [samples.encoded(tmp_path / "a", codec, frames=10, side=side) for side in (96, 64)]
    original = samples.joined(*parts)
    assert original.count(kind) == original.count(b"options: ") == 2

    _, cleaned = clean(original)

    assert b"options: " not in cleaned
    assert pictures(cleaned) == pictures(original)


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
def test_a_video_keeps_its_orientation(clean, mp4, options, size):
    original = mp4(**options)

    info, cleaned = clean(original)

    assert (info.width, info.height) == size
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
