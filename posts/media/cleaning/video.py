"""Cleaning a video: one picture track and one sound track are copied into a new container."""

import struct
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, NoReturn

import av
from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video import VideoFrame, VideoStream
from av.video.reformatter import Interpolation
from PIL import Image, ImageOps

from core.errors import Invalid
from posts.media.cleaning import Cleaned, colours, previews, webm
from posts.media.cleaning.tracks import TrackCopy, UncompressedSound, codec_of, is_uncompressed
from posts.media.rules import MP4, WEBM, corrupt, too_large

MAX_PIXELS = 4_096 * 4_096
MAX_FRAMES = 216_000
CHECKED_PIXELS = 100_000_000
"""How much of a video's start is decoded. All of it would take as long as playing it."""

_SCALING = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
_SCALER_MATRICES, _BT_709 = (0, 1, 2, 4, 5, 6, 7, 9), 1
"""The colour matrices of ITU-T H.273 that FFmpeg converts to RGB, and the usual one."""
_VIDEO_CODECS = {MP4: ("h264", "hevc", "av1", "vp9", "mpeg4"), WEBM: ("vp8", "vp9", "av1")}
_AUDIO_CODECS = {
    MP4: ("aac", "mp3", "opus", "ac3", "eac3", "flac", "alac", "pcm"),
    WEBM: ("opus", "vorbis"),
}


def clean(source: Path, target: Path, preview: Path, content_type: str) -> Cleaned:
    file_size = source.stat().st_size
    with source.open("rb") as file:
        if content_type == WEBM:
            webm.check_whole(file, file_size=file_size)
        with _open(file, content_type) as container:
            served_type, tracks = _tracks(container, content_type)
            if content_type != WEBM:
                _check_samples(tracks, file_size=file_size)
            _remux(container, tracks, target, served_type, file_size=file_size)
    return describe(target, preview, served_type, checked_pixels=CHECKED_PIXELS)


def describe(source: Path, preview: Path, content_type: str, *, checked_pixels: int = 0) -> Cleaned:
    """Check that a cleaned video plays, and make a preview of its first frame."""
    with source.open("rb") as file, _open(file, content_type) as container:
        video = container.streams.video[0]
        video.codec_context.thread_count = 1
        frames = container.decode(video)
        first = next(frames)
        _check_size(first.width * first.height, frames=1)
        more = islice(frames, checked_pixels // (first.width * first.height))
        if first.is_corrupt or any(frame.is_corrupt for frame in more):
            raise corrupt()
        width = max(round(first.width * float(video.sample_aspect_ratio or 1)), 1)
        small = _as_displayed(_shrunk(first, previews.size_for(width, first.height)), first)
        size = (first.height, width) if round(first.rotation / 90) % 2 else (width, first.height)
        return Cleaned(content_type, *size, previews.write(small, preview))


def _open(file: IO[bytes], content_type: str) -> InputContainer:
    # Without `format`, FFmpeg would also open playlists, which name other files and hosts.
    format_, options = ("webm", {}) if content_type == WEBM else ("mp4", {"enable_drefs": "0"})
    options["protocol_whitelist"] = "none"
    return av.open(file, "r", format=format_, container_options=options, io_open=_refuse_reference)


def _refuse_reference(url: str, flags: int, options: dict[str, str]) -> NoReturn:
    raise corrupt()


def _tracks(container: InputContainer, content_type: str) -> tuple[str, list[Stream]]:
    """Return the type in which the video is served, and the tracks to keep."""
    stills = Disposition.attached_pic | Disposition.still_image
    video = next((one for one in container.streams.video if not one.disposition & stills), None)
    # Chrome also records H.264 as WebM, although WebM does not allow it.
    for served_type in (WEBM, MP4) if content_type == WEBM else (MP4,):
        # Phones add tracks of spatial sound after one that every player knows.
        sound = list(islice(_sound_for(served_type, container), 1))
        fits = sound or not container.streams.audio
        if video and fits and codec_of(video) in _VIDEO_CODECS[served_type]:
            _check_size(_pixels(video), frames=len(video.index_entries))
            return served_type, [video, *sound]
    allowed = (
        f"{', '.join(_VIDEO_CODECS[kind])} with any sound in {', '.join(_AUDIO_CODECS[kind])}"
        for kind in (MP4, WEBM)
    )
    detail = "A video must be in one of {}; or, in WebM, {}.".format(*allowed)
    raise Invalid("media_type_unsupported", detail)


def _sound_for(served_type: str, container: InputContainer) -> Iterator[Stream]:
    for track in container.streams.audio:
        if ("pcm" if is_uncompressed(track) else codec_of(track)) in _AUDIO_CODECS[served_type]:
            yield track


def _pixels(video: VideoStream) -> int:
    return video.codec_context.width * video.codec_context.height


def _check_size(pixels: int, *, frames: int) -> None:
    if pixels > MAX_PIXELS or frames > MAX_FRAMES:
        raise too_large(f"A video may have {MAX_FRAMES:,} frames of {MAX_PIXELS:,} pixels.")


def _check_samples(tracks: list[Stream], *, file_size: int) -> None:
    """Refuse a track that lies partly outside the file."""
    for track in tracks:
        if any(sample.pos + sample.size > file_size for sample in track.index_entries):
            raise corrupt()


def _remux(
    container: InputContainer,
    tracks: list[Stream],
    target: Path,
    served_type: str,
    *,
    file_size: int,
) -> None:
    # With the index at the front, playing can start before the download ends.
    index_first = {"cues_to_front": "1"} if served_type == WEBM else {"movflags": "+faststart"}
    options = index_first | {"fflags": "+bitexact"}
    format_ = served_type.removeprefix("video/")
    with av.open(target, "w", format=format_, container_options=options) as output:
        copies = {
            track.index: (UncompressedSound if is_uncompressed(track) else TrackCopy)(track, output)
            for track in tracks
        }
        frames = copied_bytes = 0
        for packet in container.demux(*tracks):
            copied_bytes += packet.size
            # An edit list may use some samples twice. More than that could fill a disk.
            if packet.is_corrupt or copied_bytes > 2 * file_size:
                raise corrupt()
            if packet.size:  # The demuxer ends each track with an empty packet.
                frames += packet.stream_index == tracks[0].index
                _check_size(0, frames=frames)  # A WebM's index does not list every frame.
                copies[packet.stream_index].write(packet)
        for copy in copies.values():
            copy.finish()


def _shrunk(frame: VideoFrame, size: tuple[int, int]) -> Image.Image:
    if frame.colorspace not in _SCALER_MATRICES:  # A preview in wrong colours is better than none.
        frame.colorspace = _BT_709
    image = frame.to_image(width=size[0], height=size[1], interpolation=_SCALING, threads=1)
    return colours.to_srgb(image, primaries=frame.color_primaries, transfer=frame.color_trc)


def _as_displayed(image: Image.Image, frame: VideoFrame) -> Image.Image:
    """Apply the frame's display matrix, which can mirror it as well as rotate it."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return image
    x_from_x, y_from_x, _, x_from_y, y_from_y = struct.unpack_from("=5i", bytes(matrix))
    if abs(y_from_x) > abs(x_from_x):
        image, x_from_x, y_from_y = image.transpose(Image.Transpose.TRANSPOSE), x_from_y, y_from_x
    image = ImageOps.mirror(image) if x_from_x < 0 else image
    return ImageOps.flip(image) if y_from_y < 0 else image
