"""Cleaning an MP4: one picture track and one sound track are copied into a new container."""

from itertools import islice
from pathlib import Path
from typing import IO, NoReturn

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from core.errors import Invalid
from posts.media.cleaning.tracks import VIDEO_CODECS, TrackCopy, codec_of
from posts.media.rules import corrupt, too_large

MAX_PIXELS = 4_096 * 4_096
MAX_FRAMES = 216_000
CHECKED_PIXELS = 100_000_000
"""How much of a video's start is decoded. All of it would take as long as playing it."""

AUDIO_CODECS = ("aac", "mp3", "opus", "ac3", "eac3", "flac", "alac")


def clean(source: Path, target: Path) -> tuple[int, int]:
    """Write the cleaned video and return its width and height."""
    with source.open("rb") as file, _open(file) as container:
        tracks = _tracks(container)
        for track in tracks:
            _check_samples(track, file_size=source.stat().st_size)
        _remux(container, tracks, target)
    with target.open("rb") as file, _open(file) as container:
        return _decode_start(container)


def _open(file: IO[bytes]) -> InputContainer:
    # Without `format`, FFmpeg would also open playlists, which name other files and hosts.
    return av.open(
        file,
        "r",
        format="mp4",
        container_options={"enable_drefs": "0", "protocol_whitelist": "none"},
        io_open=_refuse_reference,
    )


def _refuse_reference(url: str, flags: int, options: dict[str, str]) -> NoReturn:
    raise corrupt()


def _tracks(container: InputContainer) -> list[Stream]:
    stills = Disposition.attached_pic | Disposition.still_image
    video = next((one for one in container.streams.video if not one.disposition & stills), None)
    # Phones add tracks of spatial sound after one that every player knows.
    sound = [one for one in container.streams.audio if codec_of(one) in AUDIO_CODECS][:1]
    if not video or codec_of(video) not in VIDEO_CODECS or (container.streams.audio and not sound):
        detail = (
            f"An MP4 must hold video in one of {', '.join(VIDEO_CODECS)}, "
            f"and any sound in one of {', '.join(AUDIO_CODECS)}."
        )
        raise Invalid("media_type_unsupported", detail)
    pixels = video.codec_context.width * video.codec_context.height
    if pixels > MAX_PIXELS or len(video.index_entries) > MAX_FRAMES:
        raise too_large(f"A video may have {MAX_FRAMES:,} frames of {MAX_PIXELS:,} pixels.")
    return [video, *sound]


def _check_samples(track: Stream, *, file_size: int) -> None:
    """Refuse a track that lies partly outside the file, or that repeats it to fill a disk."""
    samples = track.index_entries
    if any(sample.pos + sample.size > file_size for sample in samples):
        raise corrupt()
    # An edit list may legitimately use some samples twice.
    if sum(sample.size for sample in samples) > 2 * file_size:
        raise corrupt()


def _remux(container: InputContainer, tracks: list[Stream], target: Path) -> None:
    # With the index at the front, playing can start before the download ends.
    options = {"movflags": "+faststart", "fflags": "+bitexact"}
    with av.open(target, "w", format="mp4", container_options=options) as output:
        copies = {track.index: TrackCopy(track, output) for track in tracks}
        for packet in container.demux(*tracks):
            if packet.is_corrupt:
                raise corrupt()
            if packet.size:  # The demuxer ends each track with an empty packet.
                copies[packet.stream_index].write(packet)


def _decode_start(container: InputContainer) -> tuple[int, int]:
    """Check that the video plays, and return its size as displayed."""
    video = container.streams.video[0]
    video.codec_context.thread_count = 1
    frames = container.decode(video)
    first = next(frames)
    more = islice(frames, CHECKED_PIXELS // (first.width * first.height))
    if first.is_corrupt or any(frame.is_corrupt for frame in more):
        raise corrupt()
    width = max(round(first.width * float(video.sample_aspect_ratio or 1)), 1)
    on_its_side = round(first.rotation / 90) % 2
    return (first.height, width) if on_its_side else (width, first.height)
